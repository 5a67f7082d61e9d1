package record

import (
	"io"
	"iter"

	"github.com/cstream/cstream/cmd/internal/table"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/rawjson"
)

// WriteCSV writes the header, and then each record as it comes.
// Null is an empty cell, and a list is JSON.
func WriteCSV(w io.Writer, header []string, records iter.Seq[decode.Value]) error {
	if err := table.WriteCSVRow(w, header); err != nil {
		return err
	}
	var tree rawjson.Tree
	var cells []string
	for record := range records {
		cells = cells[:0]
		for _, v := range tree.Parse(record.JSON).Members() {
			cell := string(v.Raw())
			if v.IsString() {
				cell = v.String()
			}
			cells = append(cells, display.OneLine(cell))
		}
		if err := table.WriteCSVRow(w, cells); err != nil {
			return err
		}
	}
	return nil
}
