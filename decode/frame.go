package decode

import (
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const readSize = 128 << 10

// A frame is the whole lines that one read of an input completed.
type frame struct {
	source  string
	data    []byte
	loan    loan
	tooLong bool  // its first line passed MaxLine and was dropped
	last    bool  // the input ends here
	err     error // why, if not by reaching its end
}

// A framer reads inputs, one after another, into frames. Bytes are pushed
// through it, from text to documents to lines, so that whatever one read
// brings comes out before the next read can block.
type framer struct {
	inputs   []Input // the first is the current one
	verbatim bool

	r     io.ReadCloser
	raw   []byte
	text  *transform.Writer
	docs  unfolder
	lines lineBuffer
}

func newFramer(inputs []Input, verbatim bool) *framer {
	f := &framer{inputs: inputs, verbatim: verbatim, raw: make([]byte, readSize)}
	f.lines.large = make(chan []byte, 1)
	f.lines.large <- nil
	return f
}

// fill blocks until it has the next frame. It returns false after the last.
func (f *framer) fill(fr *frame) bool {
	if len(f.inputs) == 0 {
		return false
	}
	err := f.read()
	fr.source, fr.last, fr.err = f.inputs[0].Name, err != nil, nil
	if !errors.Is(err, io.EOF) {
		fr.err = err
	}
	f.lines.cut(fr, fr.last)
	if fr.last {
		f.close()
		f.inputs = f.inputs[1:]
	}
	return true
}

func (f *framer) read() error {
	if f.r == nil {
		r, err := f.inputs[0].Open()
		if err != nil {
			return err
		}
		f.r, f.docs = r, unfolder{w: &f.lines, keepArrays: f.verbatim, out: f.docs.out}
		f.text = transform.NewWriter(&f.docs, unicode.BOMOverride(transform.Nop))
	}
	for !f.lines.hasNews() {
		n, err := f.r.Read(f.raw)
		if _, err := f.text.Write(f.raw[:n]); err != nil {
			return err
		}
		if err != nil {
			if err := f.text.Close(); err != nil {
				return err
			}
			return err
		}
	}
	return nil
}

func (f *framer) close() {
	if f.r != nil {
		_ = f.r.Close() // all that was wanted has been read
		f.r = nil
	}
}
