//go:build (amd64 || arm64) && !purego

package rawjson

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// comparePaths has what is left of another text stand after this one, where the
// vector path may read it.
func comparePaths(t *testing.T, data []byte) {
	t.Helper()
	data = append(slices.Clip(data), strings.Repeat(`1"}]}`, 2*vectorSize)...)[:len(data)]
	vector := Tree{nodes: make([]node, 0, 64)}
	var portable Tree
	got := vector.Parse(data)
	useVector = false
	want := portable.Parse(data)
	useVector = true
	if got.Present() != want.Present() || got.Present() != json.Valid(data) {
		t.Fatalf("%q: valid = %v, unlike the portable path or encoding/json", data, got.Present())
	}
	if !got.Present() {
		return
	}
	same := func(a, b node) bool {
		a.escaped, b.escaped = false, false // a long string may be taken for one with escapes
		if vector.escapedKeys {
			a.keys = b.keys
		}
		return a == b
	}
	if !slices.EqualFunc(vector.nodes, portable.nodes, same) {
		t.Fatalf("%q:\nvector   %v\nportable %v", data, vector.nodes, portable.nodes)
	}
	for i := range uint32(len(vector.nodes)) {
		if v := vector.at(i); string(v.Text()) != v.String() {
			t.Fatalf("%q: the escapes of %s were missed", data, v.JSON())
		}
	}
}

func needVector(t testing.TB) {
	if !useVector {
		t.Skip("this processor has no AVX2")
	}
}

func TestVectorAgreesOnEveryByteAtEveryPlace(t *testing.T) {
	needVector(t)
	tail := strings.Repeat("y", vectorSize+1) + `"}`
	for place := range vectorAfter + 2*vectorSize + 2 {
		for c := range 256 {
			for backslashes := range 4 {
				head := `{"a":"` + strings.Repeat("x", place) + strings.Repeat(`\`, backslashes)
				comparePaths(t, append(append([]byte(head), byte(c)), tail...))
			}
		}
	}
}

const everyToken = `{"a":[0,10,-1,2.5e3,true,false,null,"","\n",[],{},[[1],{"b":7}]],"cc":{"d":{"e":0}},"f":12}`

func TestVectorAgreesOnEveryChangeToEveryToken(t *testing.T) {
	needVector(t)
	for place := range len(everyToken) {
		before, after := everyToken[:place], everyToken[place:]
		comparePaths(t, []byte(before))
		comparePaths(t, []byte(before+after[1:]))
		for c := range 256 {
			comparePaths(t, append(append([]byte(before), byte(c)), after...))
			comparePaths(t, append(append([]byte(before), byte(c)), after[1:]...))
		}
	}
}

func FuzzVectorAgreesWithPortable(f *testing.F) {
	needVector(f)
	f.Add([]byte(`"`+strings.Repeat(`if a {\n\tb(\"\u00e9\\\")\n`, 9)+`"}`), uint8(0))
	f.Add([]byte(`"`+strings.Repeat(`\`, 131)+`""}`), uint8(63))
	f.Add([]byte(`"" }`), uint8(126))
	f.Add([]byte(everyToken+"}"), uint8(5))
	f.Add([]byte(`[`+strings.Repeat(`{"":""},`, 40)+`{"\t" : 1}]}`), uint8(31))
	f.Fuzz(func(t *testing.T, rest []byte, keySize uint8) {
		comparePaths(t, []byte(`{"`+strings.Repeat("x", int(keySize))+`":`+string(rest)))
	})
}
