package table_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/cstream/cstream/cmd/internal/table"
)

func runsTable() *table.Table {
	return &table.Table{
		Columns: []table.Column{
			{Title: "Run", Kind: table.Path, MinWidth: 12},
			{Title: "Started", Kind: table.Fixed, Expendable: 1},
			{Title: "Prompt", Kind: table.Text, MinWidth: 12},
			{Title: "Time", Expendable: 2},
			{Title: "Cost"},
		},
		Rows: [][]string{
			{"logs/september/first.ndjson:1", "14:13", "Make the failing tests pass again", "13.3s", "$0.03"},
			{"記録/九月/二番目.ndjson:120", "15:03", "失敗したテストを直してください", "2m38s", "$12.62"},
		},
		Footer: []string{"Total", "", "", "2m51s", "$12.65"},
		Notes:  []string{"One run has no price."},
	}
}

// checkText fails the test unless got equals want, ignoring a newline at the start of want.
func checkText(t *testing.T, got, want string) {
	t.Helper()
	want = strings.TrimPrefix(want, "\n")
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestNoRowsWriteNothing(t *testing.T) {
	runs := runsTable()
	runs.Rows = nil
	var got strings.Builder
	err := errors.Join(runs.WriteText(&got, table.Options{}), runs.WriteMarkdown(&got))
	if err != nil || got.Len() > 0 {
		t.Errorf("got %q, %v", got.String(), err)
	}
}

var errFull = errors.New("disk is full")

type fullWriter struct{}

func (fullWriter) Write([]byte) (int, error) { return 0, errFull }

func TestWriteErrorsAreReturned(t *testing.T) {
	for format, err := range map[string]error{
		"text":     runsTable().WriteText(fullWriter{}, table.Options{}),
		"Markdown": runsTable().WriteMarkdown(fullWriter{}),
		"CSV":      table.WriteCSVRow(fullWriter{}, []string{"a"}),
	} {
		if !errors.Is(err, errFull) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}
