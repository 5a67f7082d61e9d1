package render_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/cstream/cstream/bench"
	"github.com/cstream/cstream/render"
)

var runnerCommand = regexp.MustCompile(`(?m)^\s*::|##\[`)

// FuzzPipeline takes any bytes through a view, which must not panic, and must
// leave the stream's text as text.
func FuzzPipeline(f *testing.F) {
	names := slices.Sorted(maps.Keys(views))
	for i, data := range cases(f) {
		for view := range names {
			f.Add(bench.Mangle(data, uint64((i+view)%4)), uint8(view), uint8(i*view))
		}
	}
	for view := range names {
		f.Add(read("rough.ndjson"), uint8(view), uint8(60))
	}
	f.Fuzz(func(t *testing.T, data []byte, view, width uint8) {
		name := names[int(view)%len(names)]
		screen := show(t, name, bytes.NewReader(data), terminal(1+int(width)))
		if strings.ContainsFunc(screen, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Errorf("%s sent a terminal %q", name, screen)
		}
		piped := show(t, name, bytes.NewReader(data), render.Options{})
		if !utf8.ValidString(screen + piped) {
			t.Errorf("%s wrote bad UTF-8: %q", name, screen+piped)
		}
		for line := range strings.Lines(piped) {
			if strings.HasSuffix(name, "-json") && !json.Valid([]byte(line)) ||
				name == "tools" && strings.Count(line, "\t") != 3 ||
				name == "watch" && runnerCommand.MatchString(line) {
				t.Errorf("%s wrote the line %q", name, line)
			}
		}
	})
}

func TestLinesFitTheTerminal(t *testing.T) {
	data := sample()
	for name, narrowest := range map[string]int{"watch": 48, "tools": 30, "runs": 60, "groups": 60} {
		for width := narrowest; width <= 120; width++ {
			for line := range strings.Lines(show(t, name, bytes.NewReader(data), terminal(width))) {
				if ansi.StringWidth(line) > width {
					t.Errorf("%s at %d columns: %s", name, width, line)
				}
			}
		}
	}
}

func TestDefuse(t *testing.T) {
	for text, want := range map[string]string{
		"::a\n \t::b\r::c": ": :a\n \t: :b\r: :c", "\u00a0::a": "\u00a0: :a", "\u200b::a": "\u200b: :a", ":::": ": ::",
		"a ###[b": "a ### [b", "std::vector #[x] a\n:b:": "std::vector #[x] a\n:b:",
	} {
		var whole, bytewise strings.Builder
		_, err := io.WriteString(render.Defuse(&whole), text)
		w := render.Defuse(&bytewise)
		for i := 0; i < len(text) && err == nil; i++ {
			_, err = io.WriteString(w, text[i:i+1])
		}
		if err != nil || whole.String() != want || bytewise.String() != want {
			t.Errorf("%q: got %q, and byte by byte %q (%v); want %q", text, &whole, &bytewise, err, want)
		}
	}
}

func TestCellsStayText(t *testing.T) {
	for _, c := range []struct{ view, model, want string }{
		{"runs-csv", "=1+1", ",'=1+1,"},
		{"runs-csv", " @SUM(A1)", ",' @SUM(A1),"},
		{"runs-csv", "\t-2", `,'\t-2,`},
		{"runs-csv", "a\n+b,\"", `,"a\n+b,""",`},
		{"runs-markdown", "a|b\n# c", `| a\|b\\n#&#8288; c |`},
		{"runs-markdown", "![x](http://y) <i> @z `q`", "| \\!\\[x\\](http\\://y) &lt;i&gt; @&#8288;z \\`q\\` |"},
	} {
		got := show(t, c.view, strings.NewReader(fmt.Sprintf(`{"type":"system","subtype":"init","model":%q}`, c.model)), render.Options{})
		if !strings.Contains(got, c.want) {
			t.Errorf("%q: want %s in\n%s", c.model, c.want, got)
		}
	}
}
