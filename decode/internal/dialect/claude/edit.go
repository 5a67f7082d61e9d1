package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// contentAfterEdit returns the content of a file after an Edit call.
//
// The result describes the edit in two ways, and neither is exact. Replacing oldString with
// newString is wrong if Claude Code turned straight quotes into curly ones, or also removed a
// line's end. structuredPatch is right in those cases, but it shows leading tabs as spaces. So the
// patched file is used if there are no tabs. Otherwise the replacement is used if it matches the
// patched file apart from tabs, or else the patched file with its tabs restored. If that fails too,
// the content is unknown.
func contentAfterEdit(before string, detail rawjson.Value) wire.Maybe[string] {
	pieces, ok := applyPatch(before, detail.Get("structuredPatch"))
	if !ok {
		return wire.Maybe[string]{}
	}
	after, replacement := wire.Known(join(pieces)), detail.Get("newString").String()
	if strings.Contains(before, "\t") || strings.Contains(replacement, "\t") {
		times := 1
		if detail.Get("replaceAll").IsTrue() {
			times = -1
		}
		replaced := strings.Replace(before, detail.Get("oldString").String(), replacement, times)
		if replaced != before && sameApartFromTabs(after.Value, replaced) {
			return wire.Known(replaced)
		}
		after = restoreTabs(pieces, replaced+"\n"+replacement)
	}
	after.Known = after.Known && after.Value != before
	return after
}

// A piece is a part of a patched file: one added line, or any number of lines that were kept.
type piece struct {
	text  string
	added bool
}

func join(pieces []piece) string {
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		texts[i] = p.text
	}
	return strings.Join(texts, "")
}

// applyPatch applies a structuredPatch to a file, and reports whether the patch fits. Context
// lines are taken from the file rather than the patch, so they keep their tabs.
func applyPatch(before string, hunks rawjson.Value) (after []piece, ok bool) {
	rest, taken := before, int64(0)
	take := func(lines int64) (text string) {
		end := 0
		for ; lines > 0 && end < len(rest); lines, taken = lines-1, taken+1 {
			end += cmp.Or(strings.IndexByte(rest[end:], '\n')+1, len(rest)-end)
		}
		text, rest = rest[:end], rest[end:]
		return text
	}
	for hunk := range hunks.Elements() {
		after = append(after, piece{text: take(dialect.Number(hunk.Get("oldStart")).Value - 1 - taken)})
		var previous byte
		for v := range hunk.Get("lines").Elements() {
			line := v.String()
			if line == "" {
				return nil, false
			}
			sign, text := line[0], line[1:]
			switch {
			case sign == '+':
				after = append(after, piece{text + "\n", true})
			case sign == '\\' && previous == '+': // "\ No newline at end of file"
				last := &after[len(after)-1]
				last.text = strings.TrimSuffix(last.text, "\n")
			case sign != '\\':
				old := take(1)
				if old == "" || expandTabs(strings.TrimSuffix(old, "\n")) != expandTabs(text) {
					return nil, false
				}
				if sign != '-' {
					after = append(after, piece{text: old})
				}
			}
			previous = sign
		}
	}
	return append(after, piece{text: rest}), hunks.IsArray()
}

func sameApartFromTabs(a, b string) bool {
	return slices.EqualFunc(strings.Split(a, "\n"), strings.Split(b, "\n"), func(a, b string) bool { return a == b || expandTabs(a) == expandTabs(b) })
}

// expandTabs replaces each leading tab with two spaces, as structuredPatch does.
func expandTabs(line string) string {
	rest := strings.TrimLeft(line, "\t")
	return strings.Repeat("  ", len(line)-len(rest)) + rest
}

// restoreTabs joins the lines of a patched file, and restores the leading tabs of the added
// lines. Each added line takes its indentation from the matching line of reference. Curly and
// straight quotes match each other. The result is unknown if a line's indentation cannot be
// determined.
func restoreTabs(lines []piece, reference string) wire.Maybe[string] {
	straight := strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "\n", "")
	tabs, anyTabs := map[string]int{}, false
	for line := range strings.Lines(reference) {
		key, n := straight.Replace(expandTabs(line)), len(line)-len(strings.TrimLeft(line, "\t"))
		anyTabs = anyTabs || n > 0
		if other, seen := tabs[key]; seen && other != n {
			n = -1 // ambiguous: the line occurs both with tabs and with spaces
		}
		tabs[key] = n
	}
	for i, line := range lines {
		if line.added && anyTabs && strings.HasPrefix(line.text, "  ") {
			n, found := tabs[straight.Replace(line.text)]
			if !found || n < 0 {
				return wire.Maybe[string]{}
			}
			lines[i].text = strings.Repeat("\t", n) + line.text[2*n:]
		}
	}
	return wire.Known(join(lines))
}

// applyEditArgs works out a file's content after an edit, from the call's arguments alone. Each
// old_string must occur exactly once, or at least once with replace_all. Otherwise Claude Code
// must have matched some other text, and the content is unknown.
func applyEditArgs(content string, args rawjson.Value) wire.Maybe[string] {
	edits := slices.Collect(args.Get("edits").Elements())
	if edits == nil {
		edits = append(edits, args)
	}
	for _, edit := range edits {
		old, replacement := edit.Get("old_string").String(), edit.Get("new_string").String()
		n := strings.Count(content, old)
		if old == "" || n == 0 || n > 1 && !edit.Get("replace_all").IsTrue() {
			return wire.Maybe[string]{}
		}
		if replacement == "" && !strings.HasSuffix(old, "\n") && strings.Contains(content, old+"\n") {
			return wire.Maybe[string]{} // Claude Code may have removed the newline too
		}
		content = strings.ReplaceAll(content, old, replacement)
	}
	return wire.Known(content)
}
