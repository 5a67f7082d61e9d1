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

// A frame is the whole lines that one read of an input completed.
type frame struct {
	input   *wire.Input
	data    []byte
	loan    loan
	lines   *lineBuffer // the lender
	tooLong bool        // its first line passed MaxLine and was dropped
	last    bool        // the input ends here
	err     error       // why, if not by reaching its end
}

// A framer reads inputs, one after another, into frames. Bytes are pushed
// through it, from text to documents to lines, so that whatever one read
// brings comes out before the next read can block.
type framer struct {
	inputs   []Input // the first is the current one
	total    int     // of all inputs, which other framers may share
	verbatim bool
	current  *wire.Input
	opened   int

	r        io.ReadCloser
	unzipper pipe.Unzipper
	raw      []byte
	pending  int // bytes at the start of raw that are not yet a whole character
	toUTF8   transform.Transformer
	asIs     asIs
	docs     unfolder
	lines    lineBuffer
}

func newFramer(inputs []Input, verbatim bool) *framer {
	f := &framer{inputs: inputs, total: len(inputs), verbatim: verbatim, raw: make([]byte, readSize)}
	f.lines.large = make(chan []byte, 1)
	f.lines.large <- nil
	return f
}

// fill blocks until it has the next frame. It returns false after the last.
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
	f.lines.cut(fr, paused || fr.last && (!cutOff || isWholeObject(f.lines.partial())))
	if fr.last {
		f.close()
		f.inputs = f.inputs[1:]
	}
	if cutOff {
		f.inputs = nil
	}
	return true
}

// isCutOff reports whether an input was stopped, perhaps inside a line.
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
	// A file keeps nobody waiting, so a small one ends in the frame that holds it.
	for !f.lines.hasLines() || f.current.IsRegularFile && len(f.lines.buf) < readSize/2 {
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
	f.r, f.pending, f.asIs = &f.unzipper, 0, asIs{}
	f.toUTF8, f.docs = unicode.BOMOverride(&f.asIs), unfolder{keepArrays: f.verbatim, out: f.docs.out}
	return nil
}

// readText reads once, and adds what comes to the lines.
func (f *framer) readText() (n int, err error) {
	if f.asIs.chosen {
		text := f.lines.room(readSize)
		n, err = f.r.Read(text)
		f.lines.add(f.docs.unfold(text[:n]))
		return n, err
	}
	n, err = f.r.Read(f.raw[f.pending:])
	raw := f.raw[:f.pending+n]
	text := f.lines.room(len(raw)*3/2 + 3) // the most that UTF-16 can grow
	// With that room, its only error is a last character that is not yet whole.
	written, used, _ := f.toUTF8.Transform(text, raw, err != nil)
	f.lines.add(f.docs.unfold(text[:written]))
	f.pending = copy(f.raw, raw[used:])
	return n, err
}

// asIs is the encoding of an input with no byte-order mark. Once BOMOverride has
// chosen it, the rest can be read with no copy.
type asIs struct {
	transform.NopResetter
	chosen bool
}

func (a *asIs) Transform(dst, src []byte, atEOF bool) (written, used int, err error) {
	a.chosen = true
	return transform.Nop.Transform(dst, src, atEOF)
}

func isWholeObject(line []byte) bool {
	start := objectStart(line)
	return start >= 0 && new(rawjson.Tree).Parse(line[start:]).IsObject()
}

func (f *framer) close() {
	if f.r != nil {
		_ = f.r.Close() // all that was wanted has been read
		f.r = nil
	}
}
