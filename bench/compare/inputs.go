//go:build unix

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/pipe"
)

// A corpus is the runs of one agent from one of the folders on the command line.
type corpus struct {
	name, agent string
	runs        []sampleRun
}

type sampleRun struct {
	lines   []byte
	session string
}

// readCorpora reads the logs under each folder. It uses a log only if the log holds exactly one
// successful run, with a session id, and every line is JSON.
func readCorpora(folders []string) (corpora []*corpus, err error) {
	for _, folder := range folders {
		for _, in := range (decode.Files{}).Inputs(context.Background(), folder) {
			lines, err := readUnzipped(in)
			if err != nil {
				return nil, err
			}
			run := onlyRun(lines)
			if run == nil {
				continue
			}
			name := filepath.Base(folder) + "/" + run.Agent.Name
			i := slices.IndexFunc(corpora, func(c *corpus) bool { return c.name == name })
			if i < 0 {
				i, corpora = len(corpora), append(corpora, &corpus{name: name, agent: run.Agent.Name})
			}
			corpora[i].runs = append(corpora[i].runs, sampleRun{append(bytes.TrimSpace(lines), '\n'), run.SessionID})
		}
	}
	if corpora == nil {
		return nil, errors.New("no log holds exactly one successful run")
	}
	return corpora, nil
}

func readUnzipped(in decode.Input) ([]byte, error) {
	r, err := in.Open()
	if err != nil {
		return nil, err
	}
	lines, err := io.ReadAll(pipe.Unzip(r))
	return lines, errors.Join(err, r.Close())
}

// onlyRun returns the log's single run, or nil if the log does not meet the conditions of readCorpora.
func onlyRun(lines []byte) (run *dedup.Run) {
	for ev, err := range dedup.Borrow(decode.NewDecoder(bytes.NewReader(lines))) {
		if err != nil || ev.Kind == dedup.NonJSONLine || ev.Kind == dedup.RunStarted && run != nil {
			return nil
		}
		if ev.Kind == dedup.RunStarted {
			run = ev.Run
		}
	}
	if run == nil || run.Status != dedup.RunSuccess || len(run.SessionID) < idDigits || !run.HasInit || lines[0] != '{' {
		return nil
	}
	return run
}

// idDigits is how many characters at the end of a session id are replaced in each copy of a run.
const idDigits = 8

// copyOf returns run n of an endless repetition of the corpus. Each copy gets its own session id,
// since cstream would otherwise drop it as a duplicate.
func (c *corpus) copyOf(n int) []byte {
	run := c.runs[n%len(c.runs)]
	id := fmt.Sprintf("%s%0*x", run.session[:len(run.session)-idDigits], idDigits, n)
	return bytes.ReplaceAll(run.lines, []byte(run.session), []byte(id))
}

// An input is a corpus that has been repeated to a given size, in one of the forms in which people
// store or pass their runs.
type input struct {
	name, path, agent string
	way               way
}

type way string

const (
	file    way = "file"
	folder  way = "folder"  // one file for each run; half the size of the file input
	gzipped way = "gzip"    // the folder input, with each file gzipped
	arrays  way = "arrays"  // a folder in which each file is one JSON array, as Claude Code can write
	piped   way = "pipe"    // the file input, piped through cat
	child   way = "child"   // the file input, printed by a cat that cstream starts
	library way = "library" // the file input, read by a program that uses the library
	small   way = "small"   // a twentieth of the file input, for tasks that are slow in every program
	single  way = "one run"
)

// makeInputs returns the inputs of each corpus for which wanted is true. It writes them to dir, unless
// they are already there.
func makeInputs(dir string, size int, corpora []*corpus, wanted func(input) bool) (inputs []input, err error) {
	for _, c := range corpora {
		for _, w := range []way{file, piped, child, library, folder, gzipped, arrays, small, single} {
			stored := w
			if w == piped || w == child || w == library {
				stored = file
			}
			in := input{c.name, filepath.Join(dir, strings.ReplaceAll(c.name, "/", "-")+"-"+string(stored)), c.agent, w}
			if !wanted(in) {
				continue
			}
			if _, err := os.Stat(in.path); err != nil {
				if err := c.write(in.path, stored, size); err != nil {
					return nil, err
				}
			}
			inputs = append(inputs, in)
		}
	}
	return inputs, nil
}

func (c *corpus) write(path string, w way, size int) error {
	size = map[way]int{file: size, folder: size / 2, gzipped: size / 2, arrays: size / 4, small: size / 20, single: 1}[w]
	if w == folder || w == gzipped || w == arrays {
		return c.writeFolder(path, w, size)
	}
	f, err := os.Create(path)
	for n := 0; size > 0 && err == nil; n++ {
		run := c.copyOf(n)
		size -= len(run)
		_, err = f.Write(run)
	}
	return errors.Join(err, f.Sync(), f.Close())
}

func (c *corpus) writeFolder(path string, w way, size int) error {
	zip, err := gzip.NewWriter(nil), os.Mkdir(path, 0o700)
	for n := 0; size > 0 && err == nil; n++ {
		name, run := filepath.Join(path, fmt.Sprintf("%06d.ndjson", n)), c.copyOf(n)
		size -= len(run)
		switch w {
		case gzipped:
			var zipped bytes.Buffer
			zip.Reset(&zipped)
			_, _ = zip.Write(run) // writing to a Buffer cannot fail
			_ = zip.Close()
			name, run = name+".gz", zipped.Bytes()
		case arrays:
			run = slices.Concat([]byte("["), bytes.ReplaceAll(bytes.TrimSpace(run), []byte("\n"), []byte(",")), []byte("]\n"))
		}
		err = os.WriteFile(name, run, 0o600)
	}
	return err
}
