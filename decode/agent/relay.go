package agent

import (
	"bytes"
	"io"
)

// A relay passes the process's output on to the log and the caller, and puts cstream's
// own lines between its lines. It holds a read only until that has been decoded.
type relay struct {
	log, caller io.Writer // log may be nil

	held    []byte
	lines   int  // that have been passed on
	midLine bool // what has been passed on does not end a line
	inserts []insert
}

type insert struct {
	after   int // the number of a line of the process's own
	text    []byte
	heading []byte // if set, a shared log takes it for the lines that follow
}

// A sharedLog writes a heading before its next lines, if others have written in between.
type sharedLog interface{ SetHeading(line []byte) }

// line returns a line that is still held, from its start if that is held too.
func (r *relay) line(number int) []byte {
	n := r.lines
	for line := range bytes.Lines(r.held) {
		n++
		if n == number {
			return line
		}
	}
	return nil
}

// insert has text follow a line, unless it is too late for that. Lines come in order.
func (r *relay) insert(i insert) {
	if i.after > r.lines || i.after == r.lines && !r.midLine {
		r.inserts = append(r.inserts, i)
	}
}

// flush passes on the whole lines, or with all the last part too. A run's first line and
// what follows it go in one write, so that nothing comes between them in a shared log.
func (r *relay) flush(all bool) {
	size := len(r.held)
	if !all {
		size = bytes.LastIndexByte(r.held, '\n') + 1
	}
	var joined []byte
	rest := r.held[:size]
	for len(r.inserts) > 0 {
		if next := r.inserts[0]; next.after == r.lines {
			joined, r.inserts = append(joined, next.text...), r.inserts[1:]
			if log, isShared := r.log.(sharedLog); isShared && next.heading != nil {
				r.write(joined)
				joined = nil
				log.SetHeading(next.heading)
			}
			continue
		}
		end := bytes.IndexByte(rest, '\n') + 1
		if end == 0 {
			break
		}
		joined, rest, r.lines = append(joined, rest[:end]...), rest[end:], r.lines+1
	}
	r.lines += bytes.Count(rest, []byte{'\n'})
	if joined != nil {
		rest = append(joined, rest...)
	}
	if len(rest) > 0 {
		r.write(rest)
	}
	r.held = append(r.held[:0], r.held[size:]...)
}

// pause tells the caller's decoder not to wait for a last line's newline.
func (r *relay) pause() {
	r.flush(true)
	_, _ = r.caller.Write(nil) // as in write
}

// add passes on a line of cstream's own, after all else.
func (r *relay) add(line []byte) {
	if r.midLine {
		r.held = append(r.held, '\n')
		r.flush(true)
	}
	r.write(line)
}

func (r *relay) write(text []byte) {
	r.midLine = text[len(text)-1] != '\n'
	if r.log != nil {
		_, _ = r.log.Write(text)
	}
	_, _ = r.caller.Write(text) // it fails once the caller has turned to Wait
}
