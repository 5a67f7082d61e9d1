package decode_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"unicode/utf8"

	"github.com/cstream/cstream/bench/gen"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
)

func addCases(f *testing.F, add func([]byte)) {
	names, err := filepath.Glob("../testdata/cases/*.ndjson")
	if err != nil || len(names) == 0 {
		f.Fatal("no cases: ", err)
	}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for seed := range uint64(4) {
			add(gen.Mangle(data[:min(len(data), 12<<10)], seed))
		}
	}
}

type chunks struct {
	io.Reader
	size int
}

func (c chunks) Read(p []byte) (int, error) { return c.Reader.Read(p[:min(len(p), c.size)]) }

// The parallel decoder gets its input in small reads. It therefore has many blocks, and can seldom use
// the fast path for deltas, which the serial decoder does use.
func FuzzParallelAgreesWithSerial(f *testing.F) {
	addCases(f, func(data []byte) { f.Add(data, uint8(len(data)), len(data)%3 == 0) })
	f.Fuzz(func(t *testing.T, data []byte, size uint8, verbatim bool) {
		read := func(workers, size int) (list []string) {
			d := &decode.Decoder{Verbatim: verbatim, Workers: workers, Inputs: []decode.Input{
				input("a", chunks{bytes.NewReader(data), size}), input("b", chunks{bytes.NewReader(data[len(data)/2:]), size}),
			}}
			for ev, err := range d.Events() {
				if err != nil {
					list = append(list, err.Error())
					continue
				}
				if ev.Kind != wire.NonJSONLine && ev.Kind != wire.EndOfInput && (!json.Valid(ev.Raw) || !utf8.Valid(ev.Raw)) {
					t.Fatalf("accepted %q", ev.Raw)
				}
				list = append(list, fmt.Sprintf("%s:%d %q %s", ev.Input.Name, ev.Line, ev.Raw, meaning(ev)))
			}
			return list
		}
		if got, want := read(3, 1+int(size)), read(1, len(data)+1); !slices.Equal(got, want) {
			t.Fatalf("parallel:\n%s\nserial:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	})
}

func TestALoopThatEndsEarlyClosesItsInput(t *testing.T) {
	for _, workers := range []int{1, 3} {
		r, w := io.Pipe()
		d := &decode.Decoder{Workers: workers, Inputs: []decode.Input{{Open: func() (io.ReadCloser, error) { return r, nil }}}}
		go func() {
			for _, err := range d.Events() {
				if err == nil {
					break
				}
			}
		}()
		for lines := 0; ; lines++ {
			if _, err := io.WriteString(w, `{"type":"a"}`+"\n"); err != nil {
				break
			}
			if lines > 100 {
				t.Fatalf("with %d workers the input is still being read", workers)
			}
		}
	}
}

// synctest.Test fails if a goroutine is left blocked.
func TestALoopThatEndsEarlyEndsItsWorkers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := decode.NewDecoder(strings.NewReader(strings.Repeat(`{"type":"a"}`+"\n", 200_000)))
		d.Workers = 3
		for _, err := range d.Events() {
			if err != nil {
				t.Fatal(err)
			}
			synctest.Wait() // wait until the workers have read as far ahead as they can
			break
		}
	})
}
