package patch_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cstream/cstream/internal/patch"
)

func content(text string) *string { return &text }

func joined(lines []string) *string { return content(strings.Join(lines, "")) }

// randomLines returns n lines, each chosen at random from a set of the size given by distinct.
func randomLines(seed uint64, n, distinct int) []string {
	random := rand.New(rand.NewPCG(seed, 0))
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintf("line %d\n", random.IntN(distinct))
	}
	return lines
}

func TestBetweenWritesGitsFormat(t *testing.T) {
	const (
		start    = "diff --git a/f b/f\n"
		modified = start + "--- a/f\n+++ b/f\n"
	)
	cases := []struct {
		name          string
		before, after *string
		want          patch.Diff
	}{
		{"never there", nil, nil, patch.Diff{}},
		{"unchanged", content("a\n"), content("a\n"), patch.Diff{}},
		{"still empty", content(""), content(""), patch.Diff{}},
		{"created empty", nil, content(""), patch.Diff{Header: start + "new file mode 100644\n"}},
		{"deleted empty", content(""), nil, patch.Diff{Header: start + "deleted file mode 100644\n"}},
		{"created", nil, content("a\n"), patch.Diff{
			Header: start + "new file mode 100644\n--- /dev/null\n+++ b/f\n", Hunks: "@@ -0,0 +1 @@\n+a\n", Added: 1,
		}},
		{"deleted", content("a\nb\n"), nil, patch.Diff{
			Header: start + "deleted file mode 100644\n--- a/f\n+++ /dev/null\n", Hunks: "@@ -1,2 +0,0 @@\n-a\n-b\n", Removed: 2,
		}},
		{"modified", content("a\nb\nc\n"), content("a\nB\nc\nd\n"), patch.Diff{
			Header: modified, Hunks: "@@ -1,3 +1,4 @@\n a\n-b\n+B\n c\n+d\n", Added: 2, Removed: 1,
		}},
		{"last newline added", content("a"), content("a\n"), patch.Diff{
			Header: modified, Hunks: "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n", Added: 1, Removed: 1,
		}},
		{"six lines apart is one hunk", content("a\n1\n2\n3\n4\n5\n6\n"), content("1\n2\n3\n4\n5\n6\nb\n"), patch.Diff{
			Header: modified, Hunks: "@@ -1,7 +1,7 @@\n-a\n 1\n 2\n 3\n 4\n 5\n 6\n+b\n", Added: 1, Removed: 1,
		}},
		{"seven lines apart is two", content("a\n1\n2\n3\n4\n5\n6\n7\n"), content("A\nA\n1\n2\n3\n4\n5\n6\n7\nb\n"), patch.Diff{
			Header: modified, Hunks: "@@ -1,4 +1,5 @@\n-a\n+A\n+A\n 1\n 2\n 3\n@@ -6,3 +7,4 @@\n 5\n 6\n 7\n+b\n", Added: 3, Removed: 1,
		}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			got := between("f", c.before, c.after)
			if got != c.want {
				t.Errorf("got  %#v\nwant %#v", got, c.want)
			}
		})
	}
}

func TestScatteredChangesStaySmall(t *testing.T) {
	for _, distinct := range []int{2, 20, 1 << 30} {
		before := randomLines(1, 50_000, distinct)
		after := slices.Clone(before)
		for i := range 300 {
			after[i*160] = before[i*160+80]
		}
		d := between("f", joined(before), joined(after))
		if d.Added > 300 || d.Removed > 300 {
			t.Errorf("%d distinct lines: got +%d -%d, want at most 300 each", distinct, d.Added, d.Removed)
		}
	}
}

func TestAMovedBlockLeavesTheLinesItPassesAlone(t *testing.T) {
	before := randomLines(1, 70_000, 1<<30)
	after := slices.Concat(before[500:], before[:500])
	d := between("f", joined(before), joined(after))
	if d.Added != 500 || d.Removed != 500 {
		t.Errorf("got +%d -%d, want 500 each", d.Added, d.Removed)
	}
}

func TestASortedFileKeepsAllTheLinesThatItCan(t *testing.T) {
	before := randomLines(1, 3000, 1<<30)
	after := slices.Sorted(slices.Values(before))
	want := len(before) - commonLength(before, after)
	if d := between("f", joined(before), joined(after)); d.Added != want || d.Removed != want {
		t.Errorf("got +%d -%d, want %d each", d.Added, d.Removed, want)
	}
}

func TestLinesThatRepeatStayBetweenLinesThatDoNot(t *testing.T) {
	var before, after []string
	for _, line := range randomLines(1, 3000, 1<<30) {
		before, after = append(before, line, "a\n", "b\n"), append(after, line, "b\n", "b\n")
	}
	if d := between("f", joined(before), joined(append(after, "a\n"))); d.Added != 3001 || d.Removed != 3000 {
		t.Errorf("got +%d -%d, want +3001 -3000", d.Added, d.Removed)
	}
}

// commonLength returns the length of the longest common subsequence.
func commonLength(a, b []string) int {
	above := make([]int, len(b)+1)
	for i := range a {
		row := make([]int, len(b)+1)
		for j := range b {
			row[j+1] = max(row[j], above[j+1])
			if a[i] == b[j] {
				row[j+1] = above[j] + 1
			}
		}
		above = row
	}
	return above[len(b)]
}

func TestTheDiffIsTheShortest(t *testing.T) {
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "d\n"}), 0, 30)
	rapid.Check(t, func(t *rapid.T) {
		before, after := lines.Draw(t, "before"), lines.Draw(t, "after")
		common := commonLength(before, after)
		d := between("f", joined(before), joined(after))
		if d.Added != len(after)-common || d.Removed != len(before)-common {
			t.Fatalf("got +%d -%d, though %d lines can stay", d.Added, d.Removed, common)
		}
	})
}

func TestQuote(t *testing.T) {
	for path, want := range map[string]string{
		"a b/模型.go":        "a b/模型.go",
		"\xff":             "\xff",
		`a"b\c`:            `"a\"b\\c"`,
		"\a\b\t\n\v\f\r":   `"\a\b\t\n\v\f\r"`,
		"\x00\x1b[m\x7f é": `"\000\033[m\177 é"`,
	} {
		got := patch.Quote(path)
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func BenchmarkUnrelatedVersions(b *testing.B) {
	for _, distinct := range []int{2, 20, 5000, 1 << 30} {
		before := joined(randomLines(1, 50_000, distinct))
		after := joined(randomLines(2, 50_000, distinct))
		b.Run(fmt.Sprintf("distinct=%d", distinct), func(b *testing.B) {
			for b.Loop() {
				between("f", before, after)
			}
		})
	}
}

// between calls patch.Between for a regular file. A nil content means that the file does not exist.
func between(path string, before, after *string) patch.Diff {
	version := func(content *string) patch.Version {
		if content == nil {
			return patch.Version{}
		}
		return patch.Version{Mode: "100644", Content: *content}
	}
	return patch.Between(path, version(before), version(after), false)
}
