package claude

import (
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
// line's end. structuredPatch is right in those cases, but it shows leading tabs as spaces. So
// the replacement is used if it matches the patched file apart from tabs. Otherwise the patched
// file is used, with its tabs restored. If that fails too, the content is unknown.
func contentAfterEdit(before string, detail rawjson.Value) wire.Maybe[string] {
	times := 1
	if detail.Get("replaceAll").IsTrue() {
		times = -1
	}
	replaced := strings.Replace(before, detail.Get("oldString").String(), detail.Get("newString").String(), times)
	patched, ok := applyPatch(before, detail.Get("structuredPatch"))
	if !ok {
		return wire.Maybe[string]{}
	}
	same := func(p patchedLine, line string) bool { return expandTabs(p.text) == expandTabs(line) }
	if replaced != before && slices.EqualFunc(patched, slices.Collect(strings.Lines(replaced)), same) {
		return wire.Known(replaced)
	}
	after := restoreTabs(patched, replaced+"\n"+detail.Get("newString").String())
	after.Known = after.Known && after.Value != before
	return after
}

type patchedLine struct {
	text  string
	added bool
}

// applyPatch applies a structuredPatch to a file, and reports whether the patch fits. Context
// lines are taken from the file rather than the patch, so they keep their tabs.
func applyPatch(before string, hunks rawjson.Value) (after []patchedLine, ok bool) {
	old, next := slices.Collect(strings.Lines(before)), 0
	keepUntil := func(end int) {
		for ; next < min(end, len(old)); next++ {
			after = append(after, patchedLine{text: old[next]})
		}
	}
	for hunk := range hunks.Elements() {
		keepUntil(int(dialect.Number(hunk.Get("oldStart")).Value) - 1)
		var previous byte
		for v := range hunk.Get("lines").Elements() {
			line := v.String()
			if line == "" {
				return nil, false
			}
			sign, text := line[0], line[1:]
			switch {
			case sign == '+':
				after = append(after, patchedLine{text + "\n", true})
			case sign == '\\' && previous == '+': // "\ No newline at end of file"
				last := &after[len(after)-1]
				last.text = strings.TrimSuffix(last.text, "\n")
			case sign == '\\':
			case next == len(old) || expandTabs(strings.TrimSuffix(old[next], "\n")) != expandTabs(text):
				return nil, false
			case sign == '-':
				next++
			default:
				keepUntil(next + 1)
			}
			previous = sign
		}
	}
	keepUntil(len(old))
	return after, hunks.IsArray()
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
func restoreTabs(lines []patchedLine, reference string) wire.Maybe[string] {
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
	var after strings.Builder
	for _, line := range lines {
		if line.added && anyTabs && strings.HasPrefix(line.text, "  ") {
			n, found := tabs[straight.Replace(line.text)]
			if !found || n < 0 {
				return wire.Maybe[string]{}
			}
			line.text = strings.Repeat("\t", n) + line.text[2*n:]
		}
		after.WriteString(line.text)
	}
	return wire.Known(after.String())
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
