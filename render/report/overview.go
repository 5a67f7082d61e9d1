package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/usage"
)

// totals returns several runs in one line.
func (p *report) totals(records []usage.PricedRun) string {
	counts := map[string]int{}
	for _, r := range p.Runs {
		counts[r.Verdict]++
	}
	for _, verdict := range p.Unlisted {
		counts[verdict]++
	}
	var parts []string
	for _, word := range []string{succeeded, finished, runFailed, didNotFinish} {
		if counts[word] > 0 {
			parts = append(parts, display.Thousands(counts[word])+" "+strings.ToLower(word))
		}
	}
	sums := usage.Totals(slices.Values(records))
	if sums.Total != nil {
		parts = append(parts, display.Sum(sums.Total)+" tokens"+without(sums.RunsWithoutUsage))
	}
	if sums.Cost != nil {
		parts = append(parts, display.Dollars(sums.Cost.Exact())+without(sums.RunsWithoutUsage+sums.RunsWithoutPrice))
	}
	return dotted(parts...)
}

func without(runs int) string {
	if runs == 0 {
		return ""
	}
	return " (unknown for " + display.Count(runs, "run") + ")"
}

// addColumns gives the table of several runs the columns that some run fills.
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

// tellApart gives each of several runs a title of its own, where it has anything of its own to
// say: a line of its prompt that not all others have, or else the start of its answer.
func (p *report) tellApart() {
	titles, lines := map[string]int{}, map[string]int{}
	for _, r := range p.Runs {
		titles[r.Title]++
		for line := range strings.Lines(r.Prompt) {
			lines[strings.TrimSpace(line)]++
		}
	}
	for _, r := range p.Runs {
		record := r.record
		where := record.Cwd[strings.LastIndexAny(record.Cwd, `/\`)+1:]
		if record.Record != nil {
			where = cmp.Or(strings.TrimSpace(record.Record.Repo+" "+record.Record.Branch), where)
		}
		r.Place = dotted(label(where), cmp.Or(r.Model, record.Agent.Title), label(shortName(record.ID)))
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

// shortList is how many runs or calls are picked out.
const shortList = 5

// Troubled returns the first runs that did not succeed.
func (p report) Troubled() []*run {
	runs := slices.DeleteFunc(slices.Clone(p.Runs), (*run).wentWell)
	return runs[:min(len(runs), 2*shortList)]
}

func (r *run) wentWell() bool { return wentWell(r.record.Run) }

func wentWell(r *dedup.Run) bool { return r.Status == dedup.RunSuccess && r.Flaw() == "" }

// Dearest returns the runs that cost most, or if not all with tokens have a cost, that used most.
func (p report) Dearest() []*run {
	runs := slices.DeleteFunc(slices.Clone(p.Runs), func(r *run) bool { return r.record.Tokens == nil })
	isPriced := !slices.ContainsFunc(runs, func(r *run) bool { return r.record.Cost == nil })
	slices.SortStableFunc(runs, func(a, b *run) int {
		if isPriced {
			return b.record.Cost.Cmp(&a.record.Cost.Rat)
		}
		return cmp.Compare(b.record.Tokens.Total(), a.record.Tokens.Total())
	})
	return runs[:min(len(runs), shortList)]
}
