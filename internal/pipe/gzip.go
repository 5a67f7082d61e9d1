package pipe

import (
	"bufio"
	"cmp"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

const gzipMagic = "\x1f\x8b"

// Unzip returns a reader that decompresses r if r is gzipped, and otherwise passes r's bytes
// through. It detects gzip by content, since stdin has no file name.
func Unzip(r io.ReadCloser) io.ReadCloser {
	u := new(Unzipper)
	u.Reset(r)
	return u
}

// Reset makes u read r as Unzip does, reusing u's buffers.
func (u *Unzipper) Reset(r io.ReadCloser) {
	if u.src == nil {
		u.src = bufio.NewReaderSize(nil, 32<<10)
	}
	u.src.Reset(r)
	*u = Unzipper{Closer: r, src: u.src, gzip: u.gzip}
}

// An Unzipper reads a stream that may be gzipped. It reads one gzip member at a time, because
// package gzip would otherwise hold back the end of a member until the next member had begun.
type Unzipper struct {
	io.Closer
	src                         *bufio.Reader // reads larger than its buffer pass straight through
	gzip                        *gzip.Reader
	sniffed, isGzipped          bool
	memberEnded, betweenMembers bool // a member has just ended; the next has not begun
}

func (u *Unzipper) Read(p []byte) (int, error) {
	if !u.sniffed {
		magic, err := u.src.Peek(len(gzipMagic))
		if len(magic) == 0 {
			return 0, err
		}
		u.sniffed = true
		if string(magic) == gzipMagic {
			u.gzip, u.isGzipped, u.betweenMembers = cmp.Or(u.gzip, new(gzip.Reader)), true, true
		}
	}
	switch {
	case !u.isGzipped:
		return u.src.Read(p)
	case u.memberEnded:
		u.memberEnded, u.betweenMembers = false, true
		return 0, nil // the writer may have paused
	case u.betweenMembers:
		if err := u.nextMember(); err != nil {
			return 0, err
		}
	}
	n, err := u.gzip.Read(p)
	if errors.Is(err, io.EOF) {
		u.memberEnded, err = true, nil
	}
	return n, err
}

// nextMember starts on the next gzip member. It skips the zeros with which tapes and some
// copying tools pad a file.
func (u *Unzipper) nextMember() error {
	for {
		next, err := u.src.Peek(1)
		if err != nil {
			return err
		}
		if next[0] != 0 {
			break
		}
		_, _ = u.src.Discard(1) // cannot fail after a successful Peek
	}
	u.betweenMembers = false
	err := u.gzip.Reset(u.src)
	u.gzip.Multistream(false)
	return err
}
