package snapshot

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

var errChangedWhileRead = errors.New("it changed while it was read")

func errTooLarge(limit int64) error { return fmt.Errorf("it is larger than %s", mebibytes(limit)) }

func mebibytes(size int64) string { return fmt.Sprintf("%g MiB", float64(size)/(1<<20)) }

// read returns a file's content, or a link's target. It fails if the file has changed since it was
// listed.
func (s *Snapshot) read(f *file) ([]byte, error) {
	content := make([]byte, f.size)
	err := s.open(f, func(r io.Reader) error {
		_, err := io.ReadFull(r, content)
		return err
	})
	return content, err
}

// hash returns git's id for a file of any size, or "" if the file cannot be read. like is another id,
// whose length selects the hash function.
func (s *Snapshot) hash(f *file, like string) string {
	h := newHash(f.size, like)
	err := s.open(f, func(r io.Reader) error {
		_, err := io.CopyN(h, r, f.size)
		return err
	})
	if err != nil {
		return ""
	}
	return hex.EncodeToString(h.Sum(nil))
}

// open calls use with a file's content, and then checks that the file has not changed since it was
// listed.
func (s *Snapshot) open(f *file, use func(io.Reader) error) error {
	name := s.pathOf(f.name)
	var err error
	if f.mode == Link {
		var target string
		if target, err = os.Readlink(name); err == nil {
			err = use(strings.NewReader(filepath.ToSlash(target)))
		}
	} else {
		var opened *os.File
		if opened, err = os.OpenFile(name, os.O_RDONLY|openFlags, 0); err == nil {
			err = cmp.Or(use(opened), opened.Close())
		}
	}
	if now, _ := stampOf(name); now != f.stamp { // after an error it is zero
		return errChangedWhileRead
	}
	return withoutPath(err)
}

// idOf returns git's id for content. like is another id, whose length selects the hash function. If
// like is empty, idOf uses SHA-1.
func idOf(content []byte, like string) string {
	h := newHash(int64(len(content)), like)
	h.Write(content)
	return hex.EncodeToString(h.Sum(nil))
}

func newHash(size int64, like string) hash.Hash {
	h := sha1.New()
	if len(like) == 2*sha256.Size {
		h = sha256.New()
	}
	h.Write(fmt.Appendf(nil, "blob %d\x00", size))
	return h
}

func withoutPath(err error) error {
	if failed := new(fs.PathError); errors.As(err, &failed) {
		return failed.Err
	}
	return err
}
