package report

import (
	"cmp"
	"slices"
	"strings"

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

// distinguishRuns sets each run's Place, and retitles runs that share a title or have no prompt.
// The new title is the first line of the prompt that sets the run apart, or else the start of its
// answer. A run with neither keeps its title.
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
		where := baseName(priced.Cwd)
		if priced.Record != nil {
			where = cmp.Or(strings.TrimSpace(priced.Record.Repo+" "+priced.Record.Branch), where)
		}
		r.Place = joinWithDots(shortLine(where), cmp.Or(r.Model, priced.Agent.Title), shortLine(shortName(priced.ID)))
		if shared := titles[r.Title]; shared > 1 || r.Prompt == "" && len(p.Runs) > 1 {
			own := r.Answer
			for line := range strings.Lines(r.Prompt) {
				if lines[strings.TrimSpace(line)] < shared && title(line) != "" {
					own = line
					break
				}
			}
			r.Title = cmp.Or(title(own), r.Title)
		}
	}
}

// shortList is the length of a list of highlights, such as the slowest calls.
const shortList = 5

// WentWrong returns the first few runs that did not go well.
func (p report) WentWrong() []*run {
	runs := slices.DeleteFunc(slices.Clone(p.Runs), (*run).wentWell)
	return runs[:min(len(runs), 2*shortList)]
}

func (r *run) wentWell() bool { return wentWell(r.priced.Run) }

func wentWell(r *dedup.Run) bool { return r.Status == dedup.RunSuccess && r.Flaw() == "" }

// Costliest returns the runs that cost most. If some run has tokens but no cost, it ranks the runs
// by their tokens instead.
func (p report) Costliest() []*run {
	runs := slices.DeleteFunc(slices.Clone(p.Runs), func(r *run) bool { return r.priced.Tokens == nil })
	isPriced := !slices.ContainsFunc(runs, func(r *run) bool { return r.priced.Cost == nil })
	slices.SortStableFunc(runs, func(a, b *run) int {
		if isPriced {
			return b.priced.Cost.Cmp(&a.priced.Cost.Rat)
		}
		return cmp.Compare(b.priced.Tokens.Total(), a.priced.Tokens.Total())
	})
	return runs[:min(len(runs), shortList)]
}
