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
	fmt.Print("\nFor a peer: its wall time and its CPU time as multiples of cstream's, and its peak memory.\n\n")
	fmt.Println("| Input | Task | Wall ms | CPU ms | Peak MB |", strings.Join(append(slices.Clone(c.peers), ""), " | "))
	fmt.Println("| --- | --- |" + strings.Repeat(" ---: |", 3+len(c.peers)))
}

// compare prints one row. The programs take turns, and each ratio is the median
// of those within a round, since a shared machine's speed drifts.
func (c *comparison) compare(t task, input string, rounds int) error {
	commands := [][]string{append(append([]string{c.cstream}, t.cstream...), input)}
	for _, peer := range c.peers {
		commands = append(commands, t.command(peer, input))
	}
	samples := make([][]sample, len(commands))
	output := filepath.Join(c.dir, "output")
	var want []byte
	for round := range rounds {
		for i, command := range commands {
			if command == nil {
				continue
			}
			s, err := measure(command, output)
			if err != nil {
				return err
			}
			if samples[i] = append(samples[i], s); round > 0 {
				continue
			}
			got, err := t.read(output)
			if err != nil {
				return err
			}
			if i == 0 {
				want = got
			}
			if len(got) == 0 || !bytes.Equal(got, want) {
				commands[i], samples[i] = nil, nil
				c.mismatches = append(c.mismatches, fmt.Errorf("%s on %s: the output of %s is empty or differs from cstream's", t.name, input, command[0]))
			}
			if samples[0] == nil {
				return nil
			}
		}
	}
	printRow(strings.TrimSuffix(filepath.Base(input), ".ndjson"), t.name, samples[0], samples[1:])
	return nil
}

func (t task) read(output string) ([]byte, error) {
	data, err := os.ReadFile(output)
	if err != nil || t.gist == nil {
		return data, err
	}
	return t.gist(data), nil
}

func printRow(input, task string, ours []sample, peers [][]sample) {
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
	for _, theirs := range peers {
		if theirs == nil {
			fmt.Print(" |")
			continue
		}
		fmt.Printf(" %.1fx, %.1fx, %.0f MB |",
			median(func(r int) float64 { return theirs[r].Wall.Seconds() / ours[r].Wall.Seconds() }),
			median(func(r int) float64 { return theirs[r].CPU.Seconds() / ours[r].CPU.Seconds() }), peak(theirs))
	}
	fmt.Println()
}

func peak(samples []sample) float64 {
	return slices.MaxFunc(samples, func(a, b sample) int { return cmp.Compare(a.Peak, b.Peak) }).Peak / 1e6
}
