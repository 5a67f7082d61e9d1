package render

import (
	"encoding/csv"
	"io"
	"iter"
	"strings"
	"unicode"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/usage"
)

// RunsCSV writes the fields of RunRecords, less the usage block, as each run ends.
func RunsCSV(w io.Writer, records iter.Seq[usage.Record]) error {
	return writeCSV(w, runFields(usage.Record{Run: new(dedup.Run)}), func(yield func([]field) bool) {
		for r := range records {
			if !yield(runFields(r)) {
				return
			}
		}
	})
}

// GroupsCSV writes the fields of GroupRecords.
func GroupsCSV(w io.Writer, report usage.Report) error {
	header := groupFields(report.Keys, &usage.Group{Values: make([]string, len(report.Keys))})
	return writeCSV(w, header, func(yield func([]field) bool) {
		for _, g := range report.Groups {
			if !yield(groupFields(report.Keys, g)) {
				return
			}
		}
	})
}

func writeCSV(w io.Writer, header []field, rows iter.Seq[[]field]) error {
	out := csv.NewWriter(w)
	cells := make([]string, len(header))
	for i, f := range header {
		cells[i] = f.name
	}
	if err := out.WriteAll([][]string{cells}); err != nil {
		return err
	}
	for row := range rows {
		for i, f := range row {
			cells[i] = csvCell(f.value)
		}
		if err := out.WriteAll([][]string{cells}); err != nil { // it flushes, so each row shows at once
			return err
		}
	}
	return nil
}

// csvCell puts an apostrophe before what a spreadsheet would run as a formula.
// No number of ours is negative, and "-" alone, the name of stdin, is no formula.
func csvCell(text string) string {
	if first := strings.TrimLeftFunc(text, unicode.IsSpace); text != "-" && strings.IndexAny(first, "=+-@＝＋－＠") == 0 {
		text = "'" + text
	}
	return OneLine(text)
}
