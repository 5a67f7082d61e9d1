package record

import (
	"cmp"
	"iter"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/cstream/cstream/cmd/internal/table"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/rawjson"
)

// titles are those of the fields whose column is not called as they are.
var titles = map[string]string{
	"duration_ms": "Time", "tool_ms": "Tool time", "tool_calls": "Calls", "failed_calls": "Failed", "denied_calls": "Denied",
	"total_tokens": "Tokens", "input_tokens": "Input", "output_tokens": "Output", "cached_tokens": "Cached", "cost_usd": "Cost",
	"started_at": "Started", "session_id": "Session", "changed": "Files", "cwd": "Folder",
}

// Column returns the column of a field in a table.
func Column(field string) table.Column {
	c := table.Column{Title: cmp.Or(titles[field], strings.ToUpper(field[:1])+strings.ReplaceAll(field[1:], "_", " "))}
	switch last := field[strings.LastIndexByte(field, '_')+1:]; {
	case slices.Contains([]string{"path", "run", "source", "cwd"}, field):
		c.Kind, c.MinWidth = table.Path, 20
	case !slices.Contains([]string{"ms", "calls", "runs", "tokens", "usd", "changed", "added", "removed", "code", "usage", "price"}, last):
		c.Kind, c.MinWidth = table.Text, 20
	}
	return c
}

// Cells returns some fields of a record, worded for people. A list gives its length.
func Cells(record decode.Value, fields ...string) (cells []string) {
	const maxText = 100
	members := new(rawjson.Tree).Parse(record.JSON)
	for _, field := range fields {
		v := members.Get(field)
		n, _ := strconv.ParseInt(string(v.JSON()), 10, 64) // it is used only if it is one
		cell := display.Thousands(n)
		switch {
		case v.IsNull():
			cell = display.Unknown
		case v.IsString() && Column(field).Kind == table.Path:
			cell = display.OneLine(v.String())
		case v.IsString():
			cell = display.Clip(display.OneLine(strings.Join(strings.Fields(v.String()), " ")), maxText)
		case v.IsArray():
			cell = display.Thousands(len(slices.Collect(v.Elements())))
		case strings.HasSuffix(field, "_ms"):
			cell = display.Milliseconds(n)
		case field == "cost_usd":
			cost, _ := new(big.Rat).SetString(string(v.JSON())) // it is a number of our own
			cell = display.Dollars(cost)
		}
		cells = append(cells, strings.Clone(cell))
	}
	return cells
}

// Table returns a table with a row for each record.
func Table(fields []string, records iter.Seq[decode.Value]) *table.Table {
	t := new(table.Table)
	for _, field := range fields {
		t.Columns = append(t.Columns, Column(field))
	}
	for record := range records {
		t.Rows = append(t.Rows, Cells(record, fields...))
	}
	return t
}
