package display

import "testing"

func TestNoCharacterIsSplit(t *testing.T) {
	for limit, want := range []string{"…", "a…", "a…", "a…", "a世…", "a世b"} {
		if got := Short("a世b", limit); got != want {
			t.Errorf("%d bytes: got %q, want %q", limit, got, want)
		}
	}
}
