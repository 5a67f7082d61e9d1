// Package bench holds the library's benchmarks. The command bench/compare measures whole processes.
package bench

import (
	"bytes"
	"encoding/json"
	"io"
	"testing"

	"github.com/cstream/cstream/bench/gen"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/filter"
	"github.com/cstream/cstream/render"
)

func TestTheSeedDecidesTheStream(t *testing.T) {
	p := gen.Mixed
	if !bytes.Equal(gen.Stream(p, 1, 1), gen.Stream(p, 1, 1)) {
		t.Error("one seed gave two streams")
	}
	if bytes.Equal(gen.Stream(p, 1, 1), gen.Stream(p, 2, 1)) {
		t.Error("two seeds gave one stream")
	}
}

// onProfiles runs a sub-benchmark for each profile. Each iteration calls pass, on one goroutine, with
// 8 MB of generated runs.
func onProfiles(b *testing.B, pass func(*testing.B, []byte)) {
	for _, p := range gen.Profiles {
		stream := gen.Stream(p, 1, 8<<20)
		b.Run(p.Name, func(b *testing.B) {
			b.SetBytes(int64(len(stream)))
			b.ReportAllocs()
			for b.Loop() {
				pass(b, stream)
			}
		})
	}
}

func events(b *testing.B, stream []byte) func(func(*dedup.Event) bool) {
	return dedup.OnError(dedup.Borrow(decode.NewDecoder(bytes.NewReader(stream))), func(err error) { b.Fatal(err) })
}

func BenchmarkDecode(b *testing.B) {
	onProfiles(b, func(b *testing.B, stream []byte) {
		for _, err := range decode.NewDecoder(bytes.NewReader(stream)).Events() {
			if err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkEncodingJSON is the baseline for BenchmarkDecode. It does less work: it extracts fewer
// fields, and leaves tool calls unparsed.
func BenchmarkEncodingJSON(b *testing.B) {
	onProfiles(b, func(b *testing.B, stream []byte) {
		for line := range bytes.Lines(stream) {
			var event struct {
				Type, Subtype, Text, Result string
				SessionID                   string `json:"session_id"`
				CallID                      string `json:"call_id"`
				Time                        int64  `json:"timestamp_ms"`
				Message                     struct{ Content []struct{ Type, Text string } }
				Usage                       struct{ InputTokens, OutputTokens int64 }
			}
			if err := json.Unmarshal(line, &event); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkText(b *testing.B) {
	onProfiles(b, func(b *testing.B, stream []byte) {
		if err := render.Text(io.Discard, events(b, stream), render.Options{}); err != nil {
			b.Fatal(err)
		}
	})
}

func BenchmarkTools(b *testing.B) {
	onProfiles(b, func(b *testing.B, stream []byte) {
		if err := render.Tools(io.Discard, events(b, stream), render.Options{}); err != nil {
			b.Fatal(err)
		}
	})
}

func BenchmarkQuery(b *testing.B) {
	for _, q := range []struct{ name, expr string }{
		{"path", ".result"}, {"fields", "{type, call_id}"}, {"whole", "."},
	} {
		query, err := filter.Compile(q.expr, filter.Options{})
		if err != nil {
			b.Fatal(err)
		}
		b.Run(q.name, func(b *testing.B) {
			onProfiles(b, func(b *testing.B, stream []byte) {
				for _, err := range query.Run(b.Context(), render.Events(events(b, stream), false)) {
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		})
	}
}
