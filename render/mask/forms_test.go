package mask

import (
	"os"
	"strings"
	"testing"
)

func forms(t testing.TB, name string) (texts []string) {
	t.Helper()
	file, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(file)), "\n")[1:] {
		texts = append(texts, strings.NewReplacer("¶", "\n", "␛", "\x1b").Replace(line))
	}
	return texts
}

func TestANamedSecretIsHiddenAndRemembered(t *testing.T) {
	all := forms(t, "hide.txt")
	for _, form := range all { // as files are also laid out
		for _, other := range []string{strings.ReplaceAll(form, "\n", "\r\n"), strings.ReplaceAll(form, " = ", "\t=\t")} {
			if other != form {
				all = append(all, other)
			}
		}
	}
	for _, form := range all {
		before, rest, _ := strings.Cut(form, "«")
		secret, after, _ := strings.Cut(rest, "»")
		text, want := before+secret+after, before+stars+after
		if got, live := New(nil).String(text), streamed(New(nil).NewStream(), text, 1); got != want || live != want {
			t.Errorf("%q becomes %q, and live %q", text, got, live)
			continue
		}
		checkJSON(t, New(nil), text)
		plain, fromJSON, fromASCII := New(nil), New(nil), New(nil)
		plain.Learn(text)
		fromJSON.learnJSON(quoted(t, "a\n"+text+"\nb"))
		fromASCII.learnJSON([]byte(strings.NewReplacer(" =", ` \u003d`, " ", `\u0020`, "'", `\u0027`).Replace(string(quoted(t, text)))))
		for _, m := range []*Masker{plain, fromJSON, fromASCII} {
			if got := m.String(secret); (got == stars) == isPlainWord(secret) {
				t.Errorf("after %q, the value alone becomes %q", text, got)
			}
		}
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	for _, text := range forms(t, "keep.txt") {
		if got, live := New(nil).String(text), streamed(New(nil).NewStream(), text, 1); got != text || live != text {
			t.Errorf("%q becomes %q, and live %q", text, got, live)
		}
	}
}
