package patch

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCommonEndsAreAllTheEqualLinesAtEachEnd(t *testing.T) {
	part := rapid.SampledFrom([]string{"a", "b", "\n", "a\n", strings.Repeat("long", 20), strings.Repeat("x\n", 40)})
	text := rapid.Map(rapid.SliceOfN(part, 0, 4), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		start, end := text.Draw(t, "start"), text.Draw(t, "end")
		before, after := start+text.Draw(t, "removed")+end, start+text.Draw(t, "added")+end
		a, b, wantHead, wantTail := linesOf(before), linesOf(after), 0, 0
		for ; len(a) > 0 && len(b) > 0 && a[0] == b[0]; a, b = a[1:], b[1:] {
			wantHead += len(a[0])
		}
		for ; len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1]; a, b = a[:len(a)-1], b[:len(b)-1] {
			wantTail += len(a[len(a)-1])
		}
		if head, tail := commonEnds(before, after); head != wantHead || tail != wantTail {
			t.Fatalf("got %d and %d bytes, want %d and %d", head, tail, wantHead, wantTail)
		}
	})
}
