package agent

import (
	"bytes"
	"io"
)

// A relay copies the process's output to the log and the caller, and inserts cstream's own lines
// between the process's lines. It buffers each read only until the supervisor has decoded it.
type relay struct {
	log, caller io.Writer // log may be nil

	buffer  []byte
	lines   int  // how many of the process's lines have been written
	midLine bool // the last write did not end with a newline
	inserts []insert
}

// An insert is one of cstream's own lines, waiting for its place in the output.
type insert struct {
	after   int // the number of the process's line that it follows
	text    []byte
	heading []byte // if set, becomes a shared log's heading for the lines that follow
}

// A sharedLog is a log that other processes write to as well. Whenever another process has written to it, the
// log repeats this process's heading, a line that names the session, before this process's next lines.
type sharedLog interface{ SetHeading(line []byte) }

// line returns the buffered part of the line with the given number, or nil.
func (r *relay) line(number int) []byte {
	n := r.lines
	for line := range bytes.Lines(r.buffer) {
		n++
		if n == number {
			return line
		}
	}
	return nil
}

// insert queues text to follow a line, unless later output has already been written. Calls must
// come in order of line number.
func (r *relay) insert(i insert) {
	if i.after > r.lines || i.after == r.lines && !r.midLine {
		r.inserts = append(r.inserts, i)
	}
}

// flush writes the complete lines in the buffer, with their inserts. If all is set, it also writes
// an incomplete last line. A run's first line and its insert go in one write, so that nothing comes
// between them in a shared log.
func (r *relay) flush(all bool) {
	size := len(r.buffer)
	if !all {
		size = bytes.LastIndexByte(r.buffer, '\n') + 1
	}
	var joined []byte
	rest := r.buffer[:size]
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
	r.buffer = append(r.buffer[:0], r.buffer[size:]...)
}

// pause flushes everything, and then makes an empty write. The empty write tells the caller's
// decoder not to wait for the last line's newline.
func (r *relay) pause() {
	r.flush(true)
	_, _ = r.caller.Write(nil) // see write for why the error is ignored
}

// add writes one of cstream's own lines at the end of the output, on a line of its own.
func (r *relay) add(line []byte) {
	if r.midLine {
		r.buffer = append(r.buffer, '\n')
		r.flush(true)
	}
	r.write(line)
}

func (r *relay) write(text []byte) {
	r.midLine = text[len(text)-1] != '\n'
	if r.log != nil {
		_, _ = r.log.Write(text)
	}
	_, _ = r.caller.Write(text) // this fails once the caller has called Wait
}
