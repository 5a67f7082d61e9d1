package vector

import (
	"bytes"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

// checkMarks checks that this machine's kernel agrees with markInGo.
func checkMarks(t *testing.T, text []byte) {
	t.Helper()
	var got, want Marks
	got.Set(bytes.Repeat([]byte("\"é"), len(text))) // the marks of an earlier text must not affect the next
	got.Set(text)
	want.Set(text)
	padded := append(bytes.Clone(text), make([]byte, step-len(text)%step)...)
	markInGo(&want, 0, padded, false)
	for _, m := range []*Marks{&got, &want} {
		m.Special, m.Stops = m.Special[:len(padded)/8], m.Stops[:len(padded)/8]
	}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%q:\ngot  %x\nwant %x", text, got, want)
	}
	if got.ValidUTF8(text) != utf8.Valid(text) {
		t.Fatalf("%q: ValidUTF8 differs from the standard library", text)
	}
}

func TestMarksOfEveryByteAtEveryPlace(t *testing.T) {
	for place := range 2*step + 2 {
		for c := range 256 {
			for backslashes := range 4 {
				head := strings.Repeat("x", place) + strings.Repeat(`\`, backslashes)
				checkMarks(t, append([]byte(head), byte(c), '"'))
			}
		}
		checkMarks(t, []byte(strings.Repeat("x", place)+"🌱"+strings.Repeat("x", 2*step)+"é"))
		checkMarks(t, []byte("é"+strings.Repeat("x", step+place)+"\xc3"))
	}
}

func TestASearchEndsJustAfterTheText(t *testing.T) {
	for size := range 3 * step {
		var m Marks
		m.Set(bytes.Repeat([]byte{'x'}, size))
		for i := range size + 1 {
			if m.Stops.Next(i) != size || m.Special.Near(i) != min(size, i+56) {
				t.Fatalf("from %d of %d: Next = %d, Near = %d", i, size, m.Stops.Next(i), m.Special.Near(i))
			}
		}
	}
}

func FuzzMarksAgreeWithGo(f *testing.F) {
	f.Add([]byte(strings.Repeat(`if a {\n\tb(\"\u00e9\\\")\n é`, 9)))
	f.Add([]byte(`x` + strings.Repeat(`\`, 131) + `""`))
	f.Fuzz(checkMarks)
}
