package patch_test

import (
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cstream/cstream/internal/testtool"
)

// TestMain gives rapid a fixed seed, which a flag on the command line can override.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "200", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// A tree maps the paths of the files that exist to their contents.
type tree map[string]string

func (files tree) content(path string) *string {
	text, ok := files[path]
	if !ok {
		return nil
	}
	return &text
}

func testPaths() []string {
	paths := []string{"plain.go", "dir/sub/file", "two words", " leading", "-dash", "模型.txt", "it's", "x b/x", "dev/null"}
	if runtime.GOOS == "windows" {
		return paths
	}
	return append(paths, "trailing ", `"quoted"`, `a "b" c `, `back\slash`, "tab\there", "new\nline", "return\r", "esc\x1b", "log 2026-01-02 03:04:05")
}

var pieces = rapid.SampledFrom([]string{
	"a\n", "b\n", "c\n", "\n", "1\n2\n3\n4\n5\n6\n7\n", "a\r\n", "\r\n", "\r", "a", " ", " \t\n", "\x00", "\xff", "é\n",
	"--- a/plain.go\n", "-- a/plain.go\n", "++ b/plain.go\n", "@@ -1 +1 @@\n", "diff --git a/x b/x\n", "-- \n",
	"\\ No newline at end of file\n",
})

// drawTrees returns two trees in which files are created, deleted and edited.
func drawTrees(t *rapid.T) (before, after tree) {
	before, after = tree{}, tree{}
	for _, path := range rapid.SliceOfNDistinct(rapid.SampledFrom(testPaths()), 1, 8, rapid.ID).Draw(t, "paths") {
		var was, is string
		for range rapid.IntRange(0, 12).Draw(t, "edits") {
			same := strings.Join(rapid.SliceOfN(pieces, 0, 5).Draw(t, "kept"), "")
			was += same + strings.Join(rapid.SliceOfN(pieces, 0, 2).Draw(t, "removed"), "")
			is += same + strings.Join(rapid.SliceOfN(pieces, 0, 2).Draw(t, "added"), "")
		}
		change := rapid.SampledFrom([]string{"edit", "edit", "create", "delete", "fill", "empty"}).Draw(t, "change")
		before[path], after[path] = was, is
		switch change {
		case "create":
			delete(before, path)
		case "delete":
			delete(after, path)
		case "fill":
			before[path] = ""
		case "empty":
			after[path] = ""
		}
	}
	return before, after
}

func writeTree(t *rapid.T, dir string, files tree) {
	for path, text := range files {
		name := filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func checkTree(t *rapid.T, dir string, want tree) {
	got := tree{}
	err := filepath.WalkDir(dir, func(name string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(name)
		got[filepath.ToSlash(name[len(dir)+1:])] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if !maps.Equal(got, want) {
		t.Fatalf("got  %q\nwant %q", got, want)
	}
}

func gitApply(t *rapid.T, dir, text string, flags ...string) {
	cmd := exec.Command("git", append([]string{"apply"}, flags...)...)
	cmd.Dir = dir
	cmd.Stdin = strings.NewReader(text)
	// Make git ignore the user's settings, and any repository above the folder.
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git apply %v: %v\n%s\n%q", flags, err, output, text)
	}
}

func TestGitAppliesAPatchAndUndoesIt(t *testing.T) {
	testtool.Need(t, "git")
	dir := filepath.Join(t.TempDir(), "tree")
	rapid.Check(t, func(t *rapid.T) {
		before, after := drawTrees(t)
		var diffs []string
		for _, path := range testPaths() {
			diffs = append(diffs, between(path, before.content(path), after.content(path)).String())
		}
		diffs = slices.DeleteFunc(diffs, func(diff string) bool { return diff == "" })
		if len(diffs) == 0 {
			if !maps.Equal(before, after) {
				t.Fatal("no patch, though the trees differ")
			}
			return
		}
		text := strings.Join(rapid.Permutation(diffs).Draw(t, "diffs"), "")

		if err := os.RemoveAll(dir); err != nil {
			t.Fatal(err)
		}
		if err := os.Mkdir(dir, 0o755); err != nil {
			t.Fatal(err)
		}
		writeTree(t, dir, before)
		gitApply(t, dir, text)
		checkTree(t, dir, after)
		gitApply(t, dir, text, "-R")
		checkTree(t, dir, before)
	})
}
