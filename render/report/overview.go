package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/usage"
)

// totals sums up the verdicts, tokens and cost of several runs in one line.
func (p *report) totals(runs []usage.PricedRun) string {
	counts := map[string]int{}
	for _, r := range p.Runs {
		counts[r.Verdict]++
	}
	for _, verdict := range p.unlisted {
		counts[verdict]++
	}
	var parts []string
	for _, word := range []string{succeeded, finished, runFailed, didNotFinish} {
		if counts[word] > 0 {
			parts = append(parts, display.Thousands(counts[word])+" "+strings.ToLower(word))
		}
	}
	sums := usage.Totals(slices.Values(runs))
	if sums.Total != nil {
		parts = append(parts, display.Doubts(false, sums.IsLowerBound, "at least ")+display.Sum(sums.Total)+" tokens"+unknownFor(sums.RunsWithoutUsage))
	}
	if sums.Cost != nil {
		parts = append(parts, display.Doubts(sums.IsEstimate, sums.IsLowerBound, "at least ")+display.Dollars(sums.Cost.Exact())+unknownFor(sums.RunsWithoutUsage+sums.RunsWithoutPrice))
	}
	return joinWithDots(parts...)
}

func unknownFor(runs int) string {
	if runs == 0 {
		return ""
	}
	return " (unknown for " + display.Count(runs, "run") + ")"
}

// addColumns adds to the table of runs each column for which at least one run has a value.
func (p *report) addColumns() {
	add := func(name string, cell func(*run) string) {
		if !slices.ContainsFunc(p.Runs, func(r *run) bool { return cell(r) != "" }) {
			return
		}
		p.Columns = append(p.Columns, name)
		for _, r := range p.Runs {
			r.Cells = append(r.Cells, cell(r))
		}
	}
	add("Started", func(r *run) string { return r.Started })
	add("Files", func(r *run) string { return display.Thousands(len(r.Files)) })
	add("Time", func(r *run) string { return r.Time })
	add("Tokens", func(r *run) string { return r.Tokens })
	add("Cost", func(r *run) string { return r.Cost })
}

// distinguishRuns sets each run's Place, and retitles runs that share a title. The new title is the
// first line of the prompt that sets the run apart, if there is such a line.
func (p *report) distinguishRuns() {
	titles, lines := map[string]int{}, map[string]int{}
	for _, r := range p.Runs {
		titles[r.Title]++
		for line := range strings.Lines(r.Prompt) {
			lines[strings.TrimSpace(line)]++
		}
	}
	for _, r := range p.Runs {
		priced := r.priced
		r.Place = joinWithDots(shortLine(whereOf(priced.Run)), cmp.Or(r.Model, priced.Agent.Title), r.Log)
		for line := range strings.Lines(r.Prompt) {
			if lines[strings.TrimSpace(line)] < titles[r.Title] && title(line) != "" {
				r.Title = title(line)
				break
			}
		}
	}
}

// whereOf returns a run's repository and branch, or else the name of its folder, or "".
func whereOf(r *dedup.Run) string {
	record := cmp.Or(r.Record, new(wire.ProcessInfo))
	return cmp.Or(strings.TrimSpace(record.Repo+" "+record.Branch), baseName(r.Cwd))
}

// titleOf returns the start of a run's prompt, or else says where the run was made or saved.
func titleOf(r *dedup.Run) string {
	name := cmp.Or(r.Agent.Title, "Agent") + " run"
	if where := cmp.Or(whereOf(r), strings.TrimPrefix(baseName(r.Input.Name), "-")); where != "" {
		name += " in " + shortLine(where)
	}
	return cmp.Or(title(strings.TrimSpace(r.Prompt)), name)
}

// shortList is the length of a list of highlights, such as the slowest calls.
const shortList = 5

// WentWrong returns the runs that did not go well.
func (p report) WentWrong() []*run { return slices.DeleteFunc(slices.Clone(p.Runs), (*run).wentWell) }

func (r *run) wentWell() bool { return wentWell(r.priced.Run) }

func wentWell(r *dedup.Run) bool { return r.Status == dedup.RunSuccess && r.Flaw() == "" }

// A ranking lists the runs with the highest cost, or with the most tokens.
type ranking struct {
	By   string
	Runs []*run
}

// UsedMost ranks the runs by cost. If no run has a cost, it ranks them by tokens.
func (p report) UsedMost() ranking {
	runs := slices.DeleteFunc(slices.Clone(p.Runs), func(r *run) bool { return r.priced.Tokens == nil })
	slices.SortStableFunc(runs, func(a, b *run) int { return cmp.Compare(b.priced.Tokens.Total(), a.priced.Tokens.Total()) })
	by := "tokens"
	if priced := slices.DeleteFunc(slices.Clone(runs), func(r *run) bool { return r.priced.Cost == nil }); len(priced) > 0 {
		slices.SortStableFunc(priced, func(a, b *run) int { return b.priced.Cost.Cmp(&a.priced.Cost.Rat) })
		runs, by = priced, "cost"+unknownFor(len(p.Runs)-len(priced))
	}
	return ranking{by, runs[:min(len(runs), shortList)]}
}
