package render

import (
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
)

// Changed writes each changed path once, when events end: one a line, quoted as
// git quotes them, or with nul each as it is and followed by a NUL.
func Changed(w io.Writer, events iter.Seq[*dedup.Event], nul bool, o Options) error {
	out := sink{w: w}
	for path := range changes(events) {
		switch {
		case nul && o.terminal():
			out.print(OneLine(path), "\x00")
		case nul:
			// No file has a NUL in its name, and bare it would start another path.
			out.print(strings.ReplaceAll(path, "\x00", "\ufffd"), "\x00")
		case o.terminal():
			out.print(OneLine(gitQuoted(path)), "\n")
		default:
			out.print(gitQuoted(path), "\n")
		}
	}
	return out.err
}

// ChangeRecords yields a record for each changed path, when events end.
func ChangeRecords(events iter.Seq[*dedup.Event]) iter.Seq[decode.Value] {
	return func(yield func(decode.Value) bool) {
		var o object
		for path, change := range changes(events) {
			o.text("path", path)
			o.text("change", string(change))
			if !yield(o.end("", 0)) {
				return
			}
		}
	}
}

func changes(events iter.Seq[*dedup.Event]) iter.Seq2[string, dedup.Change] {
	var all dedup.Changes
	for ev := range events {
		if ev.Kind == dedup.CallEnded {
			all.Add(ev.Run, ev.Call)
		}
	}
	return all.All()
}

// gitQuoted quotes a path as git does with core.quotePath off.
func gitQuoted(path string) string {
	var b strings.Builder
	for _, c := range []byte(path) {
		switch n := strings.IndexByte("\a\b\t\n\v\f\r\"\\", c); {
		case n >= 0:
			b.Write([]byte{'\\', `abtnvfr"\`[n]})
		case c < ' ' || c == 0x7f:
			fmt.Fprintf(&b, `\%03o`, c)
		default:
			b.WriteByte(c)
		}
	}
	if b.Len() == len(path) {
		return path
	}
	return `"` + b.String() + `"`
}
