package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/cstream/cstream/bench/gen"
	"github.com/cstream/cstream/internal/display"
)

// FuzzPipeline feeds arbitrary bytes to a view. The view must not panic, send control characters to a
// terminal, or write invalid UTF-8. Its JSON and its tab-separated lines must stay well formed.
func FuzzPipeline(f *testing.F) {
	names := slices.Sorted(maps.Keys(views))
	for i, data := range cases(f) {
		for view := i % 3; view < len(names); view += 3 {
			f.Add(gen.Mangle(data, uint64((i+view)%4)), uint8(view), uint8(i*view))
		}
	}
	for view := range names {
		f.Add(read("rough.ndjson"), uint8(view), uint8(60))
	}
	f.Fuzz(func(t *testing.T, data []byte, view, width uint8) {
		name := names[int(view)%len(names)]
		onScreen := show(name, bytes.NewReader(data), 1+int(width))
		if strings.ContainsFunc(onScreen, func(r rune) bool { return display.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Errorf("%s sent a terminal %q", name, onScreen)
		}
		piped := show(name, bytes.NewReader(data), 0)
		if !utf8.ValidString(onScreen + piped) {
			t.Errorf("%s wrote bad UTF-8: %q", name, onScreen+piped)
		}
		for line := range strings.Lines(piped) {
			if strings.HasSuffix(name, "-json") && !json.Valid([]byte(line)) ||
				name == "tools" && strings.Count(line, "\t") != 3 {
				t.Errorf("%s wrote the line %q", name, line)
			}
		}
	})
}

func TestLinesFitTheTerminal(t *testing.T) {
	data := sample()
	for name, narrowest := range map[string]int{"watch": 48, "tools": 30, "usage": 60, "runs": 60, "verbose": 48, "groups": 60} {
		for width := narrowest; width <= 120; width++ {
			for line := range strings.Lines(show(name, bytes.NewReader(data), width)) {
				if ansi.StringWidth(line) > width {
					t.Errorf("%s at %d columns: %s", name, width, line)
				}
			}
		}
	}
}

func TestCellsStayText(t *testing.T) {
	for _, c := range []struct{ view, model, want string }{
		{"usage-csv", "=1+1", ",'=1+1,"},
		{"usage-csv", " @SUM(A1)", ",' @SUM(A1),"},
		{"usage-csv", "\t-2", `,\t-2,`}, // the tab is escaped, so the cell does not start a formula
		{"usage-csv", "a\n+b,\"", `,"a\n+b,""",`},
		{"usage-markdown", "a|b\n# c", `| a\|b\\n#&#8288; c |`},
		{"usage-markdown", "![x](http://y) <i> @z `q`", "| \\!\\[x\\](http\\://y) &lt;i&gt; @&#8288;z \\`q\\` |"},
	} {
		got := show(c.view, strings.NewReader(fmt.Sprintf(`{"type":"system","subtype":"init","model":%q}`, c.model)), 0)
		if !strings.Contains(got, c.want) {
			t.Errorf("%q: want %s in\n%s", c.model, c.want, got)
		}
	}
}
