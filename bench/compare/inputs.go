//go:build unix

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/cstream/cstream/bench/gen"
	"github.com/cstream/cstream/decode"
)

// An input is one agent's runs, in one of the ways in which people keep or pass them.
type input struct {
	name, path, agent string
	way               way
	// generated runs are regular enough for the peers' simple queries to be right.
	generated bool
}

type way string

const (
	file    way = "file"
	folder  way = "folder" // with a file for each run, and half the bytes
	gzipped way = "gzip"   // that folder, with each file gzipped
	pipe    way = "pipe"   // the file, through cat
	small   way = "small"  // a twentieth of the file, for what is slow in all programs
)

// makeInputs generates the inputs of each profile that is wanted, and adds the given files.
func makeInputs(dir string, size int, files []string, wanted func(input) bool) (inputs []input, err error) {
	for _, p := range gen.Real {
		for _, w := range []way{file, pipe, folder, gzipped, small} {
			in := input{p.Name, filepath.Join(dir, p.Name+"-"+string(w)), p.Agent, w, true}
			if w == pipe {
				in.path = filepath.Join(dir, p.Name+"-"+string(file))
			}
			if !wanted(in) {
				continue
			}
			if _, err := os.Stat(in.path); err != nil {
				if err := generate(in, p, size); err != nil {
					return nil, err
				}
			}
			inputs = append(inputs, in)
		}
	}
	for _, name := range files {
		agent, err := agentOf(name)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, input{filepath.Base(name), name, agent, file, false})
	}
	return inputs, nil
}

func generate(in input, p gen.Profile, size int) error {
	switch in.way {
	case folder, gzipped:
		return errors.Join(os.Mkdir(in.path, 0o700), gen.Generate(&runFiles{input: in, zip: gzip.NewWriter(nil)}, p, 1, size/2))
	case small:
		size /= 20
	}
	f, err := os.Create(in.path)
	if err != nil {
		return err
	}
	return errors.Join(gen.Generate(f, p, 1, size), f.Sync(), f.Close())
}

// runFiles puts each write, which is a run, into a file of its own.
type runFiles struct {
	input
	count int
	zip   *gzip.Writer
}

func (w *runFiles) Write(run []byte) (int, error) {
	w.count++
	name, content := filepath.Join(w.path, fmt.Sprintf("%06d.ndjson", w.count)), bytes.NewBuffer(run)
	if w.way == gzipped {
		name, content = name+".gz", new(bytes.Buffer)
		w.zip.Reset(content)
		_, _ = w.zip.Write(run) // a Buffer takes everything
		_ = w.zip.Close()
	}
	return len(run), os.WriteFile(name, content.Bytes(), 0o600)
}

// agentOf names the agent of a file's first run.
func agentOf(file string) (string, error) {
	d := decode.Decoder{Inputs: decode.Files{}.Inputs(context.Background(), file)}
	for ev, err := range d.Events() {
		if err != nil {
			return "", err
		}
		if ev.Kind == decode.Init {
			return ev.Agent.Name, nil
		}
	}
	return "", fmt.Errorf("%s has no run", file)
}

// smallInput writes a whole run of 20 lines.
func smallInput(dir string) (input, error) {
	in := input{"20 lines", filepath.Join(dir, "20 lines.ndjson"), "cursor", file, true}
	lines := strings.SplitAfter(string(gen.Stream(gen.Profiles[1], 1, 1)), "\n")
	return in, os.WriteFile(in.path, []byte(strings.Join(lines[:19], "")+lines[len(lines)-2]), 0o600)
}
