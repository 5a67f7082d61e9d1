//go:build unix

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/internal/madeup"
)

// An input is a file of one agent's runs.
type input struct {
	path, agent string
	// generated runs are regular enough for the peers' simple queries to be right.
	generated bool
}

func (in input) name() string { return strings.TrimSuffix(filepath.Base(in.path), ".ndjson") }

// makeInputs generates an input for each profile, and adds the given files.
func makeInputs(dir string, size int, files []string) (inputs []input, err error) {
	for _, p := range madeup.Profiles {
		in := input{filepath.Join(dir, p.Name+".ndjson"), p.Agent, true}
		if err := generate(in.path, p, size); err != nil {
			return nil, err
		}
		inputs = append(inputs, in)
	}
	for _, file := range files {
		agent, err := agentOf(file)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, input{path: file, agent: agent})
	}
	return inputs, nil
}

func generate(name string, p madeup.Profile, size int) error {
	f, err := os.Create(name)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(f)
	return errors.Join(madeup.Generate(w, p, 1, size), w.Flush(), f.Sync(), f.Close())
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
	in := input{filepath.Join(dir, "20 lines.ndjson"), "cursor", true}
	lines := strings.SplitAfter(string(madeup.Stream(madeup.Profiles[1], 1, 1)), "\n")
	return in, os.WriteFile(in.path, []byte(strings.Join(lines[:19], "")+lines[len(lines)-2]), 0o600)
}
