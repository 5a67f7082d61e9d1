//go:build unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func (c *comparison) printHeader() {
	fmt.Print("\nFor a peer: its wall time and its CPU time as multiples of cstream's, and its peak memory.\n")
	fmt.Print("A star marks one whose output differs from cstream's.\n\n")
	fmt.Println("| Input | Task | Wall ms | CPU ms | Peak MB |", strings.Join(append(slices.Clone(c.peers), ""), " | "))
	fmt.Println("| --- | --- |" + strings.Repeat(" ---: |", 3+len(c.peers)))
}

// A column is one program in a row of the table.
type column struct {
	command []string // nil if the program does not do this task
	samples []sample
	differs bool
}

// compare times one task on one input, and prints its row. A shared machine's speed drifts, so the
// programs take turns. Ratios are computed within each round, and the row shows their median.
func (c *comparison) compare(t task, in input, rounds int) error {
	if !c.wants(in, t) {
		return nil
	}
	var columns []*column
	for _, program := range append([]string{"cstream"}, c.peers...) {
		columns = append(columns, &column{command: t.command(program, c.dir, in)})
	}
	if err := c.checkOutputs(columns); err != nil {
		return err
	}
	for range rounds {
		for _, col := range columns {
			if col.command == nil {
				continue
			}
			s, err := measure(col.command, c.output())
			if err != nil {
				return err
			}
			col.samples = append(col.samples, s)
		}
	}
	printRow(in.name+" "+string(in.way), t.name, columns[0].samples, columns[1:])
	return nil
}

func (c *comparison) wants(in input, t task) bool {
	return c.only.MatchString(in.name + " " + string(in.way) + " " + t.name)
}

func (c *comparison) output() string { return filepath.Join(c.dir, "output") }

// checkOutputs runs each program once, and marks the programs whose output differs from cstream's.
// This run also serves as a warm-up.
func (c *comparison) checkOutputs(columns []*column) error {
	var want []byte
	for i, col := range columns {
		if col.command == nil {
			continue
		}
		if _, err := measure(col.command, c.output()); err != nil {
			return err
		}
		got, err := os.ReadFile(c.output())
		if err != nil {
			return err
		}
		if i == 0 {
			want = got
		}
		col.differs = len(got) == 0 || !bytes.Equal(got, want)
	}
	return nil
}

func printRow(input, task string, ours []sample, peers []*column) {
	median := func(value func(round int) float64) float64 {
		values := make([]float64, len(ours))
		for round := range values {
			values[round] = value(round)
		}
		slices.Sort(values)
		return values[len(values)/2]
	}
	fmt.Printf("| %s | %s | %.1f | %.1f | %.0f |", input, task,
		median(func(r int) float64 { return ours[r].Wall.Seconds() * 1e3 }),
		median(func(r int) float64 { return ours[r].CPU.Seconds() * 1e3 }), peak(ours))
	for _, peer := range peers {
		theirs := peer.samples
		if theirs == nil {
			fmt.Print(" |")
			continue
		}
		if peer.differs {
			fmt.Print(" *")
		}
		fmt.Printf(" %.2fx, %.1fx, %.0f MB |",
			median(func(r int) float64 { return theirs[r].Wall.Seconds() / ours[r].Wall.Seconds() }),
			median(func(r int) float64 { return theirs[r].CPU.Seconds() / ours[r].CPU.Seconds() }), peak(theirs))
	}
	fmt.Println()
}

func peak(samples []sample) float64 {
	return slices.MaxFunc(samples, func(a, b sample) int { return cmp.Compare(a.Peak, b.Peak) }).Peak / 1e6
}
