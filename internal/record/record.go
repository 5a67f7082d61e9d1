// Package record gives each view's records as JSON, for scripts and queries, and
// prints them as JSON or CSV. Every field of a record is always there, null if it
// is unknown. A record is on loan until the next is made.
package record

import (
	"iter"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/emit"
	"github.com/cstream/cstream/internal/patch"
	"github.com/cstream/cstream/internal/rawjson"
	"github.com/cstream/cstream/usage"
)

// A Maker makes records. The zero value is ready to use.
type Maker struct{ o emit.Object }

// Each yields the record of each item, as one of Maker's methods makes it.
func Each[T any](items iter.Seq[T], record func(*Maker, T) decode.Value) iter.Seq[decode.Value] {
	return func(yield func(decode.Value) bool) {
		var m Maker
		for item := range items {
			if !yield(record(&m, item)) {
				return
			}
		}
	}
}

// Fields returns the names of a record's fields.
func Fields(record decode.Value) (names []string) {
	for name := range new(rawjson.Tree).Parse(record.JSON).Members() {
		names = append(names, string(name))
	}
	return names
}

// RunFields returns the fields of the record that one of Maker's methods makes of a run.
func RunFields(record func(*Maker, usage.Record) decode.Value) []string {
	blank := usage.Record{Run: &dedup.Run{Input: new(wire.Input), Agent: new(wire.Agent)}}
	return Fields(record(new(Maker), blank))
}

// CallFields returns the names in the full record of a call.
func CallFields() []string {
	return Fields(new(Maker).FullCall(&dedup.Event{Call: new(dedup.Call)}))
}

// Call returns the record of an event's call.
func (m *Maker) Call(ev *dedup.Event) decode.Value {
	ev.Call.AddFields(&m.o)
	return m.end(ev.Call.Source, ev.Line)
}

// FullCall is Call with the fields that hold whole files.
func (m *Maker) FullCall(ev *dedup.Event) decode.Value {
	c := ev.Call
	c.AddFields(&m.o)
	m.o.JSON("args", c.Args())
	m.o.JSON("result", c.Result())
	if output := c.Contents().Output; output.Known {
		m.o.String("output", output.Value)
	} else {
		m.o.Text("output", "")
	}
	m.o.Text("diff", patch.Of(c.FileChange()).String())
	return m.end(c.Source, ev.Line)
}

// ChangedFile returns the record of `tools --changed`.
func (m *Maker) ChangedFile(f wire.FileChange) decode.Value {
	m.o.Text("path", f.Path)
	m.o.Text("change", string(f.Change))
	m.o.Text("run", f.RunID)
	return m.end("", 0)
}

// Diff returns the record of `diff`.
func (m *Maker) Diff(f patch.File) decode.Value {
	m.o.Text("path", f.Path)
	m.o.Text("change", string(f.Change))
	m.o.Int("lines_added", int64(f.Added), true)
	m.o.Int("lines_removed", int64(f.Removed), true)
	m.o.String("diff", f.String())
	m.o.Text("run", f.RunID)
	return m.end("", 0)
}

func (m *Maker) end(source string, line int) decode.Value {
	return decode.Value{Source: source, Line: line, JSON: m.o.End()}
}
