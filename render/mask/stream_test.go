package mask

import (
	"strings"
	"testing"
)

// streamed masks text in pieces of one size, and overwrites each after its use.
func streamed(s *Stream, text string, size int) string {
	var out, piece []byte
	for i := 0; i < len(text); i += size {
		piece = append(piece[:0], text[i:min(i+size, len(text))]...)
		out = append(out, s.Add(piece)...)
		clear(piece)
	}
	return string(append(out, s.End()...))
}

func TestStreamHoldsBackLittle(t *testing.T) {
	for _, c := range []change{
		{"Hello, world", "Hello, world"},
		{"the ghp_Pe", "the "},
		{"the " + github + " is", "the *** is"},
		{"a Bearer tok", "a Bearer "},
		{"a Bearer token ", "a Bearer token "},
		{"use --api-key abc", "use --api-key "},
		{"say open ses", "say "},
		{"say open door", "say open door"},
		{"打开http://host:80然后继续", "打开http://host:80然后继续"},
		{strings.Repeat("z", 1000), strings.Repeat("z", 1000)},
	} {
		got := string(testMasker().NewStream().Add([]byte(c.text)))
		if got != c.want {
			t.Errorf("Add(%q) = %q, want %q", c.text, got, c.want)
		}
	}
}

func FuzzStreamAgreesWithString(f *testing.F) {
	for _, table := range changes {
		for _, c := range table {
			f.Add(c.text, uint8(0))
		}
	}
	for _, text := range append(forms(f, "hide.txt"), forms(f, "keep.txt")...) {
		f.Add(strings.NewReplacer("«", "", "»", "").Replace(text), uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		m := testMasker()
		m.Learn(text) // or a stream would know a value only from its end on
		want := m.String(text)
		got := streamed(m.NewStream(), text, int(size)+1)
		if got != want {
			t.Errorf("Stream gives %q, String %q", got, want)
		}
		checkJSON(t, testMasker(), text)
	})
}
