//go:build unix

// Compare times cstream against whichever of jq, jaq, gojq and DuckDB are on
// PATH, checks that they compute the same thing, and prints Markdown tables.
//
//	go run ./bench/compare [flags] [FILE...]
//
// Each FILE is one more input, beside the three that it generates.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/cstream/cstream/bench"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) > 1 && os.Args[1] == measureCommand {
		if err := measureChild(os.Args[2], os.Args[3:]); err != nil {
			log.Fatal(err)
		}
		return
	}
	var c comparison
	flag.IntVar(&c.megabytes, "mb", 100, "the size of each input")
	flag.IntVar(&c.rounds, "rounds", 5, "how often each program runs")
	flag.StringVar(&c.cstream, "cstream", "", "the binary to time (default: build it)")
	peers := flag.String("peers", "duckdb,jq,jaq,gojq", "the peers to time, where installed")
	flag.Parse()
	for name := range strings.SplitSeq(*peers, ",") {
		if _, err := exec.LookPath(name); err == nil {
			c.peers = append(c.peers, name)
		}
	}
	if err := c.run(flag.Args()); err != nil {
		log.Fatal("compare: ", err)
	}
}

type comparison struct {
	megabytes, rounds int
	cstream, dir      string
	peers             []string
	mismatches        []error // these get no figures, and fail the comparison at its end
}

func (c *comparison) run(extra []string) (err error) {
	if c.rounds < 1 || c.megabytes < 1 {
		return errors.New("-rounds and -mb must be at least 1")
	}
	if c.dir, err = os.MkdirTemp("", "cstream-compare"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(c.dir)) }()
	if err := c.prepare(); err != nil {
		return err
	}
	var inputs []string
	for _, p := range bench.Profiles {
		input := filepath.Join(c.dir, p.Name+".ndjson")
		if err := generate(input, p, c.megabytes*1e6); err != nil {
			return err
		}
		inputs = append(inputs, input)
	}
	c.printHeader()
	for _, input := range append(inputs, extra...) {
		for _, t := range tasks {
			if err := c.compare(t, input, c.rounds); err != nil {
				return err
			}
		}
	}
	small := filepath.Join(c.dir, "20-lines.ndjson")
	if err := os.WriteFile(small, smallRun(), 0o600); err != nil {
		return err
	}
	err = c.compare(startUp, small, 40*c.rounds)
	return errors.Join(append(c.mismatches, err)...)
}

// prepare builds cstream as a release is built, and names what is compared.
func (c *comparison) prepare() error {
	if c.cstream == "" {
		c.cstream = filepath.Join(c.dir, "cstream")
		build := exec.Command("go", "build", "-o", c.cstream, "github.com/cstream/cstream/cmd/cstream")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		if err := build.Run(); err != nil {
			return err
		}
	}
	for _, program := range append([]string{c.cstream}, c.peers...) {
		version, err := exec.Command(program, "--version").Output()
		if err != nil {
			return err
		}
		fmt.Printf("- %s: %s", filepath.Base(program), version)
	}
	return nil
}

func generate(name string, p bench.Profile, size int) error {
	f, err := os.Create(name)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(f)
	return errors.Join(bench.Generate(w, p, 1, size), w.Flush(), f.Sync(), f.Close())
}

// smallRun returns a whole run of 20 lines.
func smallRun() []byte {
	lines := strings.SplitAfter(string(bench.Stream(bench.Profiles[1], 1, 1)), "\n")
	return []byte(strings.Join(lines[:19], "") + lines[len(lines)-2])
}
