package codex

import (
	"testing"
	"unicode/utf8"

	"github.com/kballard/go-shellquote"
)

func FuzzUnquoteAgreesWithShellquote(f *testing.F) {
	for _, word := range []string{`'ls -l'`, `"a \"b\" \$c \n \\"'d'"'"`, "\"a\\\nb\\`\"", `'a' b`, `"a\"`, `'a`, `''`, `'a'b`, `'a\'`} {
		f.Add(word)
	}
	f.Fuzz(func(t *testing.T, word string) {
		got := unquote([]byte(word))
		if want, err := shellquote.Split(word); got != nil && utf8.ValidString(word) && (err != nil || len(want) != 1 || want[0] != string(got)) {
			t.Errorf("%s: got %q, want %q and %v", word, got, want, err)
		}
	})
}
