package record

import (
	"io"
	"iter"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/internal/escape"
	"github.com/cstream/cstream/internal/scan"
	"github.com/cstream/cstream/internal/table"
)

// WriteCSV writes a header with the fields of model, and then each record as it
// comes. Null is an empty cell, and a list is JSON.
func WriteCSV(w io.Writer, model decode.Value, records iter.Seq[decode.Value]) error {
	cells := Fields(model)
	if err := table.WriteCSVRow(w, cells); err != nil {
		return err
	}
	var tree scan.Tree
	for record := range records {
		cells = cells[:0]
		for _, v := range tree.Parse(record.JSON).Members() {
			cell := string(v.Raw())
			if v.IsString() {
				cell = v.String()
			}
			cells = append(cells, escape.OneLine(cell))
		}
		if err := table.WriteCSVRow(w, cells); err != nil {
			return err
		}
	}
	return nil
}
