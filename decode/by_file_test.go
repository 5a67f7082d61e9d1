package decode_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cstream/cstream/bench/gen"
	"github.com/cstream/cstream/decode"
)

func TestFilesSideBySideGiveWhatTheyGiveInTurn(t *testing.T) {
	dir := t.TempDir()
	for i := range 40 {
		content := gen.Stream(gen.Profiles[i%len(gen.Profiles)], uint64(i), 1)
		switch i % 10 {
		case 3:
			content = nil
		case 5:
			content = content[:len(content)/2]
		case 7:
			content = append(content, `{"type":"x","text":"`+strings.Repeat("a", 3<<20)+`"}`...)
		}
		// Files named *.gz are decoded in parallel with each other, however large they are.
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%02d.ndjson.gz", i)), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	read := func(workers, most int) (seen []string) {
		d := decode.Decoder{Inputs: decode.Files{}.Inputs(t.Context(), dir), Workers: workers}
		for ev, err := range d.Events() {
			if err != nil {
				seen = append(seen, err.Error())
			} else if seen = append(seen, fmt.Sprint(ev.Input.Name, ev.Input.Number, ev.Input.HasNext, ev.Line, ev.Kind, len(ev.Raw))); len(seen) == most {
				break
			}
		}
		return seen
	}
	want := read(1, 0)
	for _, workers := range []int{2, 8} {
		if !slices.Equal(read(workers, 0), want) || !slices.Equal(read(workers, 50), want[:50]) {
			t.Errorf("%d workers give other events", workers)
		}
	}
}

func TestEveryFileOfALargeFolderIsFound(t *testing.T) {
	dir := t.TempDir()
	for i := range 700 {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%03d.ndjson", i)), make([]byte, i), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	inputs := decode.Files{}.Inputs(t.Context(), dir)
	for i, in := range inputs {
		if in.File == nil || in.File.Size() != int64(i) {
			t.Fatalf("input %d is %+v", i, in)
		}
	}
	if len(inputs) != 700 {
		t.Errorf("got %d inputs", len(inputs))
	}
}
