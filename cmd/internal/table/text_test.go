package table_test

import (
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/cstream/cstream/cmd/internal/table"
)

func text(t *testing.T, tab *table.Table, o table.Options) string {
	t.Helper()
	var b strings.Builder
	if err := tab.WriteText(&b, o); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestTextFitsTheTerminal(t *testing.T) {
	const whole = `
Run                            Started  Prompt                              Time    Cost
----------------------------------------------------------------------------------------
logs/september/first.ndjson:1  14:13    Make the failing tests pass again  13.3s   $0.03
記録/九月/二番目.ndjson:120    15:03    失敗したテストを直してください     2m38s  $12.62
----------------------------------------------------------------------------------------
Total                                                                      2m51s  $12.65
One run has no price.
`
	cases := []struct {
		name  string
		width int
		want  string
	}{
		{"a pipe gets everything", 0, whole},
		{"so does a terminal that is just wide enough", 88, whole},
		{"text shrinks before a column goes", 50, `
Run           Started  Prompt        Time    Cost
-------------------------------------------------
…st.ndjson:1  14:13    Make the f…  13.3s   $0.03
….ndjson:120  15:03    失敗したテ…  2m38s  $12.62
-------------------------------------------------
Total                               2m51s  $12.65
One run has no price.
`},
		{"the most expendable column gives its room to the text", 49, `
Run              Started  Prompt            Cost
------------------------------------------------
…first.ndjson:1  14:13    Make the fail…   $0.03
…目.ndjson:120   15:03    失敗したテス…   $12.62
------------------------------------------------
Total                                     $12.65
One run has no price.
Columns that do not fit: Time.
`},
		{"text shrinks further when no column can go", 26, `
Run       Prompt     Cost
-------------------------
…djson:1  Make t…   $0.03
…son:120  失敗し…  $12.62
-------------------------
Total              $12.65
One run has no price.
Columns that do not fit:
Started, Time.
`},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			checkText(t, text(t, runsTable(), table.Options{Width: c.width}), c.want)
		})
	}
}

func TestEveryWidthKeepsNumbersWholeAndAligned(t *testing.T) {
	const narrowest = len("Total  Prompt  $12.65")
	runs := runsTable()
	for width := 1; width <= 100; width++ {
		got := text(t, runs, table.Options{Width: width})
		lines := strings.Split(got, "\n")
		for _, line := range lines {
			if ansi.StringWidth(line) > max(width, narrowest) {
				t.Fatalf("too wide for %d:\n%s", width, got)
			}
		}
		for i, end := range []string{"Cost", "-", "$0.03", "$12.62", "-", "$12.65"} {
			if !strings.HasSuffix(lines[i], end) || ansi.StringWidth(lines[i]) != ansi.StringWidth(lines[0]) {
				t.Fatalf("at %d, line %d does not end in %s at the table's edge:\n%s", width, i+1, end, got)
			}
		}
	}
	if !reflect.DeepEqual(runs, runsTable()) {
		t.Error("writing changed the table")
	}
}

func TestTheLastColumnStays(t *testing.T) {
	tab := &table.Table{Columns: []table.Column{{Title: "N", Expendable: 1}}, Rows: [][]string{{"1,000"}}}
	checkText(t, text(t, tab, table.Options{Width: 2}), "    N\n-----\n1,000\n")
}

func TestColorMarksTitlesFooterAndNotes(t *testing.T) {
	tab := &table.Table{Columns: []table.Column{{Title: "N"}}, Rows: [][]string{{"1"}}}
	checkText(t, text(t, tab, table.Options{Color: true}), "\x1b[1mN\x1b[m\n-\n1\n")

	tab.Footer = []string{"2"}
	tab.Notes = []string{"Note."}
	checkText(t, text(t, tab, table.Options{Color: true}), "\x1b[1mN\x1b[m\n-\n1\n-\n\x1b[1m2\x1b[m\n\x1b[2mNote.\x1b[m\n")
}

func BenchmarkTextOf20000Rows(b *testing.B) {
	runs := runsTable()
	for i := range 20_000 {
		prompt := fmt.Sprint(i, strings.Repeat(" make the tests pass", 5))
		runs.Rows = append(runs.Rows, []string{fmt.Sprint("logs/september/first.ndjson:", i), "14:13", prompt, "13.3s", "$0.03"})
	}
	for _, width := range []int{0, 45} {
		b.Run(fmt.Sprintf("width=%d", width), func(b *testing.B) {
			for b.Loop() {
				if err := runs.WriteText(io.Discard, table.Options{Width: width}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
