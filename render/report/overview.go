package report

import (
	"slices"
	"strings"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/style"
	"github.com/cstream/cstream/usage"
)

// totals returns several runs in one line.
func totals(records []usage.Record) string {
	counts := map[string]int{}
	for _, record := range records {
		counts[verdict(record.Status)]++
	}
	var parts []string
	for _, status := range []dedup.RunStatus{dedup.RunSuccess, dedup.RunError, dedup.RunUnfinished} {
		word := verdict(status)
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

// A table lists several runs. It has only the Columns that some run fills.
type table struct {
	Columns []string
	Rows    []row
}

type row struct {
	Run   *run
	Cells []string
}

func newTable(runs []*run) (t table) {
	for _, r := range runs {
		t.Rows = append(t.Rows, row{Run: r})
	}
	add := func(name string, cell func(*run) string) {
		if !slices.ContainsFunc(runs, func(r *run) bool { return cell(r) != "" }) {
			return
		}
		t.Columns = append(t.Columns, name)
		for i, r := range runs {
			t.Rows[i].Cells = append(t.Rows[i].Cells, cell(r))
		}
	}
	add("Started", func(r *run) string { return r.Started })
	add("Files", func(r *run) string { return style.Thousands(len(r.Files)) })
	add("Time", func(r *run) string { return r.Time })
	add("Tokens", func(r *run) string { return r.Tokens })
	add("Cost", func(r *run) string { return r.Cost })
	return t
}
