// Package record gives each view's records as JSON, for scripts and queries, and
// prints them as JSON or CSV. Every field of a record is always there, null if it
// is unknown. A record is on loan until the next is made.
package record

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/cstream/cstream/cmd/internal/changes"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/jsonwrite"
	"github.com/cstream/cstream/internal/rawjson"
	"github.com/cstream/cstream/usage"
)

// A Maker makes records. The zero value is ready to use.
type Maker struct{ o jsonwrite.Object }

// Only has the records lack all but some fields, unless that is nil.
func (m *Maker) Only(fields []string) { m.o.Only = fields }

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
func RunFields(record func(*Maker, usage.PricedRun) decode.Value) []string {
	blank := usage.PricedRun{Run: &dedup.Run{Input: new(wire.Input), Agent: new(wire.Agent)}}
	return Fields(record(new(Maker), blank))
}

// CallFields returns the names in the record of a call.
func CallFields(heavy []string) []string {
	return Fields(new(Maker).Call(&dedup.Event{Call: new(dedup.Call)}, heavy))
}

// HeavyFields are those of a call that hold whole files.
var HeavyFields = []string{"args", "result", "output", "diff"}

// Call returns the record of an event's call, with some of the HeavyFields.
func (m *Maker) Call(ev *dedup.Event, heavy []string) decode.Value {
	c := ev.Call
	c.AddFields(&m.o)
	for _, field := range heavy {
		switch field {
		case "args":
			m.o.JSON(field, c.Args())
		case "result":
			m.o.JSON(field, c.Result())
		case "output":
			if output := c.Contents().Output; output.Known {
				m.o.String(field, output.Value)
			} else {
				m.o.Text(field, "")
			}
		case "diff":
			m.o.Text(field, c.FileChange().Diff().String())
		}
	}
	return m.end(c.Source, ev.Line)
}

// HeavyFieldsIn returns those that the text of a query names.
func HeavyFieldsIn(query string) []string {
	return slices.DeleteFunc(slices.Clone(HeavyFields), func(field string) bool {
		return !strings.Contains(query, field) || !regexp.MustCompile(`\.`+field+`\b|"`+field+`"|[{,]\s*`+field+`\s*[,}:]`).MatchString(query)
	})
}

// ChangedFile returns the record of `tools --changed`.
func (m *Maker) ChangedFile(f dedup.FileChange) decode.Value {
	m.o.Text("path", f.Path)
	m.o.Text("change", string(f.Change))
	m.o.Text("run", f.RunID)
	return m.end("", 0)
}

// Diff returns the record of `diff`.
func (m *Maker) Diff(f changes.File) decode.Value {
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
