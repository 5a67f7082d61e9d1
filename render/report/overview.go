package report

import (
	"slices"
	"strings"

	"github.com/cstream/cstream/internal/style"
	"github.com/cstream/cstream/usage"
)

// totals returns several runs in one line.
func totals(runs []*run, records []usage.Record) string {
	counts := map[string]int{}
	for _, r := range runs {
		counts[r.Verdict]++
	}
	var parts []string
	for _, word := range []string{succeeded, finished, runFailed, didNotFinish} {
		if counts[word] > 0 {
			parts = append(parts, style.Thousands(counts[word])+" "+strings.ToLower(word))
		}
	}
	sums := usage.Totals(slices.Values(records))
	if sums.Total != nil {
		parts = append(parts, style.Sum(sums.Total)+" tokens"+without(sums.RunsWithoutUsage))
	}
	if sums.Cost != nil {
		parts = append(parts, style.Dollars(sums.Cost)+without(sums.RunsWithoutUsage+sums.RunsWithoutPrice))
	}
	return dotted(parts...)
}

func without(runs int) string {
	if runs == 0 {
		return ""
	}
	return " (unknown for " + style.Count(runs, "run") + ")"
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
	add("Files", func(r *run) string { return style.Thousands(len(r.Files)) })
	add("Time", func(r *run) string { return r.Time })
	add("Tokens", func(r *run) string { return r.Tokens })
	add("Cost", func(r *run) string { return r.Cost })
}
