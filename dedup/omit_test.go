package dedup_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cstream/cstream/bench/gen"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
)

// facts decodes a stream with omit as the Decoder's Omit. It lists the facts that omitting parts must
// not change.
func facts(stream []byte, omit, parts wire.Omit) (list []string) {
	d := decode.NewDecoder(bytes.NewReader(stream))
	d.Omit = omit
	for ev, err := range dedup.Borrow(d) {
		switch {
		case err != nil:
			list = append(list, err.Error())
		case ev.Kind == dedup.RunEnded:
			r := ev.Run
			list = append(list, fmt.Sprint(r.ID, r.SessionID, r.Status, r.Error, r.StartedAt, r.LastAt, r.Calls, r.FailedCalls, r.DeniedCalls, len(r.Background), r.Usage))
		case ev.Kind == dedup.MessageEnded && !parts.Has(wire.OmitText):
			list = append(list, string(ev.Message.Text))
		case ev.Kind == dedup.CallEnded && !parts.Has(wire.OmitDetails):
			record, _ := ev.Call.MarshalJSON() // it never fails
			list = append(list, string(record))
		}
	}
	return list
}

func FuzzOmittingChangesNothingElse(f *testing.F) {
	names, err := filepath.Glob("../testdata/cases/*.ndjson")
	if err != nil || len(names) == 0 {
		f.Fatal("no cases: ", err)
	}
	const all = wire.OmitAll
	add := func(stream []byte) {
		for _, parts := range []wire.Omit{all, all &^ wire.OmitText, all &^ wire.OmitDetails} {
			f.Add(stream, uint8(parts))
		}
	}
	for _, name := range names {
		stream, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		add(stream[:min(len(stream), 32<<10)])
	}
	for _, p := range []gen.Profile{gen.Mixed, gen.Claude} {
		add(gen.Stream(p.WithDeltas(true), 1, 1))
	}
	f.Fuzz(func(t *testing.T, stream []byte, bits uint8) {
		parts := wire.Omit(bits)
		if got, want := facts(stream, parts, parts), facts(stream, 0, parts); !slices.Equal(got, want) {
			t.Fatalf("omitting %05b:\n%s\nomitting nothing:\n%s", bits, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	})
}
