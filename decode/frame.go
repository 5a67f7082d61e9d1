package decode

import (
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/pipe"
	"github.com/cstream/cstream/internal/rawjson"
)

const readSize = 128 << 10

// A frame holds the whole lines that one read of an input completed.
type frame struct {
	input   *wire.Input
	data    []byte
	swap    bufferSwap
	lines   *lineBuffer // where data came from, and where a large buffer must be returned
	tooLong bool        // the first line exceeded MaxLine and was dropped
	last    bool        // the input ends here
	err     error       // why the input ends, unless it is io.EOF
}

// A framer reads inputs, one after another, into frames. It converts the bytes to UTF-8,
// unfolds JSON documents and splits the result into lines. Bytes are pushed through these
// stages, so that everything from one read comes out before the next read can block.
type framer struct {
	inputs   []Input // the first is the current one
	total    int     // how many inputs the Decoder has, including those of other framers
	verbatim bool
	current  *wire.Input
	opened   int

	r           io.ReadCloser
	unzipper    pipe.Unzipper
	raw         []byte
	pending     int // bytes at the start of raw that are not yet a whole character
	toUTF8      transform.Transformer
	passThrough passThrough
	docs        unfolder
	lines       lineBuffer
}

func newFramer(inputs []Input, verbatim bool) *framer {
	f := &framer{inputs: inputs, total: len(inputs), verbatim: verbatim, raw: make([]byte, readSize)}
	f.lines.large = make(chan []byte, 1)
	f.lines.large <- nil
	return f
}

// fill reads the next frame into fr, and blocks until it is complete. It returns false if
// there are no more frames.
func (f *framer) fill(fr *frame) bool {
	if len(f.inputs) == 0 {
		return false
	}
	paused, err := f.read()
	fr.input, fr.lines, fr.last, fr.err = f.current, &f.lines, err != nil, nil
	if !errors.Is(err, io.EOF) {
		fr.err = err
	}
	cutOff := fr.err != nil && isCutOff(err)
	// A line that was truncated by cutting the input off is dropped, not reported as damage.
	keepsLastLine := fr.last && (!cutOff || isWholeObject(f.lines.partial()))
	f.lines.cut(fr, paused || keepsLastLine)
	if fr.last {
		f.close()
		f.inputs = f.inputs[1:]
	}
	if cutOff {
		f.inputs = nil
	}
	return true
}

// isCutOff reports whether err means that the reading side stopped the input, perhaps in the
// middle of a line.
func isCutOff(err error) bool {
	var abort *Abort
	return errors.As(err, &abort) && abort.Cause != nil
}

// read reads until there are lines, or the writer has paused after a whole object.
func (f *framer) read() (paused bool, err error) {
	if f.r == nil {
		if err := f.open(); err != nil {
			return false, err
		}
	}
	// Reading more of a regular file never delays output, so keep reading. A small file and its EOF
	// then fit in one frame.
	for !f.lines.hasLines() || f.current.IsRegularFile && len(f.lines.buf) < readSize {
		n, err := f.readText()
		if err != nil {
			return false, err
		}
		if n == 0 && isWholeObject(f.lines.partial()) {
			return true, nil
		}
	}
	return false, nil
}

func (f *framer) open() error {
	input := f.inputs[0].Input
	f.opened++
	input.Number, input.HasNext = f.opened, f.opened < f.total
	f.current = &input
	r, err := f.inputs[0].Open()
	if err != nil {
		return err
	}
	f.unzipper.Reset(r)
	f.r, f.pending, f.passThrough = &f.unzipper, 0, passThrough{}
	f.toUTF8, f.docs = unicode.BOMOverride(&f.passThrough), unfolder{keepArrays: f.verbatim, out: f.docs.out}
	return nil
}

// readText reads once, and adds the text to the line buffer.
func (f *framer) readText() (n int, err error) {
	if f.passThrough.chosen {
		text := f.lines.reserve(readSize)
		n, err = f.r.Read(text)
		f.lines.add(f.docs.unfold(text[:n]))
		return n, err
	}
	n, err = f.r.Read(f.raw[f.pending:])
	raw := f.raw[:f.pending+n]
	text := f.lines.reserve(len(raw)*3/2 + 3) // the most that UTF-16 can grow
	// With that much space, Transform can fail only on an incomplete last character, which is
	// kept for the next read.
	written, used, _ := f.toUTF8.Transform(text, raw, err != nil)
	f.lines.add(f.docs.unfold(text[:written]))
	f.pending = copy(f.raw, raw[used:])
	return n, err
}

// passThrough is the encoding of an input with no byte-order mark. Once BOMOverride has chosen
// it, the rest of the input can be read straight into the line buffer.
type passThrough struct {
	transform.NopResetter
	chosen bool
}

func (a *passThrough) Transform(dst, src []byte, atEOF bool) (written, used int, err error) {
	a.chosen = true
	return transform.Nop.Transform(dst, src, atEOF)
}

func isWholeObject(line []byte) bool {
	start := objectStart(line)
	return start >= 0 && new(rawjson.Tree).Parse(line[start:]).IsObject()
}

func (f *framer) close() {
	if f.r != nil {
		_ = f.r.Close() // the input was only read
		f.r = nil
	}
}
