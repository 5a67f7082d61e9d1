//go:build unix

// Compare times cstream against an earlier build of itself, and against whichever
// of DuckDB, jq, jaq and gojq are on PATH. It checks that they compute the same
// thing, and prints a Markdown table.
//
//	go run ./bench/compare [flags] FOLDER...
//
// It builds large inputs by repeating the runs that are saved in each FOLDER.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func main() {
	log.SetFlags(0)
	var err error
	switch args := os.Args[1:]; {
	case len(args) > 2 && args[0] == measureCommand:
		err = measureChild(args[1], args[2:])
	case len(args) == 3 && args[0] == libraryCommand:
		err = printTotalTokens(args[2], args[1] == copiedEvents)
	default:
		err = compareAll()
	}
	if err != nil {
		log.Fatal("compare: ", err)
	}
}

func compareAll() error {
	c := comparison{only: new(regexp.Regexp)}
	flag.IntVar(&c.megabytes, "mb", 400, "the size of the largest input")
	flag.IntVar(&c.rounds, "rounds", 5, "how often each program runs")
	flag.StringVar(&c.baseline, "baseline", "", "a git revision of cstream to build and time too")
	flag.TextVar(c.only, "only", regexp.MustCompile(""), "time only the rows whose \"INPUT WAY TASK\" matches this `regexp`")
	flag.StringVar(&c.keep, "keep", "", "a `folder` that keeps the inputs for the next time")
	peers := flag.String("peers", "duckdb,jq,jaq,gojq", "the peers to time, where installed")
	flag.Parse()
	for name := range strings.SplitSeq(*peers, ",") {
		if _, err := exec.LookPath(name); err == nil {
			c.peers = append(c.peers, name)
		}
	}
	return c.run(flag.Args())
}

type comparison struct {
	megabytes, rounds int
	baseline, keep    string
	only              *regexp.Regexp
	peers             []string

	dir string // holds the builds, the inputs and the output
}

func (c *comparison) run(folders []string) (err error) {
	if c.rounds < 1 || c.megabytes < 1 {
		return errors.New("-rounds and -mb must be at least 1")
	}
	corpora, err := readCorpora(folders)
	if err != nil {
		return err
	}
	c.dir, err = os.MkdirTemp("", "cstream-compare")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(c.dir)) }()
	if err := c.prepare(); err != nil {
		return err
	}
	inputs, err := makeInputs(cmp.Or(c.keep, c.dir), c.megabytes*1e6, corpora, func(in input) bool {
		return slices.ContainsFunc(tasksFor(in), func(t task) bool { return c.wants(in, t) })
	})
	if err != nil {
		return err
	}
	c.printHeader()
	for _, in := range inputs {
		for _, t := range tasksFor(in) {
			if err := c.compare(t, in, c.rounds); err != nil {
				return err
			}
		}
	}
	return nil
}

// prepare prints the version of each peer, and builds cstream and the baseline, if there is one.
func (c *comparison) prepare() error {
	for _, peer := range c.peers {
		version, err := exec.Command(peer, "--version").Output()
		if err != nil {
			return err
		}
		fmt.Printf("- %s: %s", peer, version)
	}
	if c.baseline != "" {
		source := filepath.Join(c.dir, "source")
		export := exec.Command("sh", "-c", `mkdir "$1" && git -C "$(git rev-parse --show-toplevel)" archive "$0" | tar -x -C "$1"`, c.baseline, source)
		export.Stderr = os.Stderr
		if err := errors.Join(export.Run(), c.build(source, baseline)); err != nil {
			return err
		}
		c.peers = append([]string{baseline}, c.peers...)
	}
	return c.build(".", "cstream")
}

// baseline is the name of the earlier build, both for its executable and for its column in the table.
const baseline = "baseline"

// build builds the cstream in the folder source with cgo off, as for a release.
func (c *comparison) build(source, name string) error {
	build := exec.Command("go", "build", "-o", filepath.Join(c.dir, name), "github.com/cstream/cstream/cmd/cstream")
	build.Dir, build.Env, build.Stderr = source, append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return build.Run()
}
