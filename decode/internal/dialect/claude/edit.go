package claude

import (
	"slices"
	"strings"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// edited returns a file as an Edit left it. The stream tells that in two ways,
// and neither is exact. The replacement is wrong where quotes were curled or a
// line was swallowed, and the patch has leading tabs as spaces. If the two do not
// add up, the content is unknown.
func edited(before string, detail rawjson.Value) wire.Maybe[string] {
	times := 1
	if detail.Get("replaceAll").IsTrue() {
		times = -1
	}
	replaced := strings.Replace(before, detail.Get("oldString").String(), detail.Get("newString").String(), times)
	patched, ok := applyPatch(before, detail.Get("structuredPatch"))
	if !ok {
		return wire.Maybe[string]{}
	}
	same := func(p patchedLine, line string) bool { return withoutTabs(p.text) == withoutTabs(line) }
	if replaced != before && slices.EqualFunc(patched, slices.Collect(strings.Lines(replaced)), same) {
		return wire.Known(replaced)
	}
	after := withTabs(patched, replaced+"\n"+detail.Get("newString").String())
	after.Known = after.Known && after.Value != before
	return after
}

type patchedLine struct {
	text  string
	added bool
}

// applyPatch reports whether the patch fits. It keeps the file's own lines where
// the patch only shows them.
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
			case sign == '\\' && previous == '+':
				last := &after[len(after)-1]
				last.text = strings.TrimSuffix(last.text, "\n")
			case sign == '\\':
			case next == len(old) || withoutTabs(strings.TrimSuffix(old[next], "\n")) != withoutTabs(text):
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

// withoutTabs spells a line as the patch does.
func withoutTabs(line string) string {
	rest := strings.TrimLeft(line, "\t")
	return strings.Repeat("  ", len(line)-len(rest)) + rest
}

// withTabs joins the lines of a patched file. Each added line takes its
// indentation from the line of model that reads the same, curled quotes aside.
func withTabs(lines []patchedLine, model string) wire.Maybe[string] {
	straight := strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "\n", "")
	tabs, anyTabs := map[string]int{}, false
	for line := range strings.Lines(model) {
		key, n := straight.Replace(withoutTabs(line)), len(line)-len(strings.TrimLeft(line, "\t"))
		anyTabs = anyTabs || n > 0
		if other, seen := tabs[key]; seen && other != n {
			n = -1 // it is there with tabs and with spaces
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

// replaced works out an edit from its arguments alone. Where a text is not there just once,
// Claude Code has matched something else, and the content is unknown.
func replaced(content string, args rawjson.Value) wire.Maybe[string] {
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
			return wire.Maybe[string]{} // it may swallow the line's end too
		}
		content = strings.ReplaceAll(content, old, replacement)
	}
	return wire.Known(content)
}
