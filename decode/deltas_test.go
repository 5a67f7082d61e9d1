package decode_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
)

func thought(text, stamp string) string {
	return `{"type":"thinking","subtype":"delta","text":"` + text + `","timestamp_ms":` + stamp + "}\n"
}

func TestADeltaInARowMeansWhatItDoesAlone(t *testing.T) {
	for _, stamps := range []string{
		"1790099999998 1790099999999 1790100000000 1790100000001 179010000000 17901000000000 1790100000001.5 17901000000e2",
		"253402300799998 253402300799999 253402300800000",
		`7 8 12345678 12345679 "1790000000000" "1790000000001"`,
	} {
		var row string
		var want []string
		for i, stamp := range strings.Fields(stamps) {
			line := thought(fmt.Sprint(`a\n`, i), stamp)
			row, want = row+line, append(want, meanings(strings.NewReader(line))[0])
		}
		if got := meanings(strings.NewReader(row)); !slices.Equal(got[:len(got)-1], want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestAFaultKeepsItsPlaceInARowOfDeltas(t *testing.T) {
	delta := thought("a", "1790000000000")
	for fault, want := range map[string]string{"{\n": "1 3 ! 5 7", thought("\xff", "1790000000000"): "1 2 3 ! 4 7"} {
		d := decode.NewDecoder(strings.NewReader(strings.Repeat(delta, 3) + fault + strings.Repeat(delta, 3)))
		d.Omit = wire.OmitThinking
		var got []string
		for ev, err := range d.Events() {
			if err != nil {
				got = append(got, "!")
			} else if ev.Kind == wire.Thinking {
				got = append(got, fmt.Sprint(ev.Line))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got lines %v, want %s", fault, got, want)
		}
	}
}
