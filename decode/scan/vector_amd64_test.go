//go:build !purego

package scan

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
)

func comparePaths(t *testing.T, data []byte) {
	t.Helper()
	var vector, portable Scanner
	vector.Reset(data)
	portable.Reset(data)
	got := vector.Text()
	useVector = false
	want := portable.Text()
	useVector = true
	if !slices.Equal(got, want) || vector.pos != portable.pos || !errors.Is(vector.err, portable.err) {
		t.Fatalf("%q:\nvector   %q at %d, %v\nportable %q at %d, %v", data, got, vector.pos, vector.err, want, portable.pos, portable.err)
	}
	if valid := vector.err == nil && vector.AtEnd(); valid != json.Valid(data) {
		t.Fatalf("%q: valid = %v, unlike encoding/json", data, valid)
	}
}

func needVector(t testing.TB) {
	if !useVector {
		t.Skip("this processor has no AVX2")
	}
}

func TestVectorAgreesOnEveryByteAtEveryPlace(t *testing.T) {
	needVector(t)
	tail := strings.Repeat("y", vectorSize+1) + `"`
	for place := vectorAfter - 2; place < vectorAfter+2*vectorSize+2; place++ {
		for c := range 256 {
			for backslashes := range 4 {
				head := `"` + strings.Repeat("x", place) + strings.Repeat(`\`, backslashes)
				comparePaths(t, append(append([]byte(head), byte(c)), tail...))
			}
		}
	}
}

func FuzzVectorAgreesWithPortable(f *testing.F) {
	needVector(f)
	f.Add([]byte(strings.Repeat(`if a {\n\tb(\"\u00e9\\\")\n`, 9)), uint8(0), uint8(70))
	f.Add([]byte(strings.Repeat(`\`, 131)+`"`), uint8(63), uint8(1))
	f.Fuzz(func(t *testing.T, body []byte, before, after uint8) {
		comparePaths(t, []byte(`"`+strings.Repeat("x", vectorAfter+int(before))+string(body)+strings.Repeat("y", int(after))+`"`))
	})
}
