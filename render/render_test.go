package render_test

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"os"
	"testing"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render"
)

// What each view prints is tested against golden files in cmd/internal/cli.

func events(r io.Reader) iter.Seq[*dedup.Event] {
	return dedup.OnError(dedup.Borrow(decode.NewDecoder(r)), func(error) {})
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestAViewReturnsItsWriteError(t *testing.T) {
	demo, err := os.ReadFile("../testdata/demo.ndjson")
	if err != nil {
		t.Fatal(err)
	}
	for name, view := range map[string]func(io.Writer, iter.Seq[*dedup.Event], render.Options) error{"Text": render.Text, "Tools": render.Tools, "Watch": render.Watch} {
		if err := view(fullDisk{}, events(bytes.NewReader(demo)), render.Options{}); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
