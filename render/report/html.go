package report

import (
	"bufio"
	_ "embed" // for the page and its style
	"html"
	"html/template"
	"io"
	"math"
	"strings"

	"github.com/yuin/goldmark/v2/extension"
	markup "github.com/yuin/goldmark/v2/renderer/html"

	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/usage"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// HTML writes a report as one self-contained page, which needs no network and no JavaScript. The page
// has the whole transcript. Unless o.Full is set, very long outputs and diffs are shortened, with a note
// that says so. If there are no runs and o.Trouble is empty, HTML writes nothing.
//
// It returns [ErrNoSteps] if a run's Transcript was not collected with [dedup.KeepSteps].
func HTML(w io.Writer, runs []usage.PricedRun, o Options) error {
	if len(runs) == 0 && o.Trouble == "" {
		return nil
	}
	shown, err := newReport(runs, o, math.MaxInt)
	if err != nil {
		return err
	}
	p := page{report: shown, Style: template.CSS(pageStyle)}
	p.Days, p.Undated = tokensByDay(runs, o.Zone)
	limit := math.MaxInt
	if !o.Full {
		limit = blockLimit(p.Runs)
	}
	buffered := bufio.NewWriter(w)
	stars := &maskDetector{Writer: buffered}
	messages := newMessageRenderer()
	t, err := template.New("page").Funcs(template.FuncMap{
		"message": func(text string) (template.HTML, error) { return messageHTML(messages, text) },
		"code": func(b block) (template.HTML, error) {
			if b.Kind == messageBlock {
				text, err := messageHTML(messages, b.shortened(limit))
				return `<div class="message">` + text + "</div>", err
			}
			return blockHTML(b, limit), nil
		},
		"output":    func(text string) block { return block{outputBlock, text} },
		"several":   func() bool { return len(runs) > 1 },
		"masked":    func() bool { return o.Masked && stars.seen },
		"printable": display.Printable,
		"count":     display.Count,
		"isLong":    isLong,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	err = t.Execute(stars, p)
	if err != nil {
		return err
	}
	return buffered.Flush()
}

type page struct {
	report
	Style   template.CSS
	Days    []lane // shown for several runs
	Undated int    // how many runs Days leaves out
}

// blockLimit returns the size limit for each output and diff. It divides a budget of a few
// megabytes among them, so that a phone can still open the page.
func blockLimit(runs []*run) int {
	const budget, least, most = 6 << 20, 4 << 10, 256 << 10
	blocks := 1
	for _, r := range runs {
		blocks += len(r.Calls) + len(r.Problems) + len(r.Files)
	}
	return min(max(budget/blocks, least), most)
}

func blockHTML(b block, limit int) template.HTML {
	text := html.EscapeString(b.shortened(limit))
	if b.Kind == diffBlock {
		text = colorDiff(text)
	}
	// A browser drops a newline directly after <pre>. Add one, so that a newline at the start of the
	// text is kept.
	pre := `<pre class="` + b.Kind + `" tabindex="0">` + "\n" + text + "</pre>"
	if len(b.Text) > limit {
		pre += `<p class="quiet">Shortened. <code>cstream report --format html --full</code> has everything.</p>`
	}
	return template.HTML(pre)
}

func colorDiff(escaped string) string {
	var b strings.Builder
	for line := range strings.Lines(escaped) {
		switch line[0] {
		case '+':
			b.WriteString("<ins>" + line + "</ins>")
		case '-':
			b.WriteString("<del>" + line + "</del>")
		case ' ':
			b.WriteString("<span>" + line + "</span>")
		default:
			b.WriteString("<i>" + line + "</i>")
		}
	}
	return b.String()
}

func newMessageRenderer() markup.Renderer {
	return markup.New(markup.WithHardWraps(), markup.WithExtensions(
		extension.NewTableHTMLRenderer(), extension.NewStrikethroughHTMLRenderer(), extension.NewTaskListItemHTMLRenderer(),
	))
}

func messageHTML(r markup.Renderer, message string) (template.HTML, error) {
	source := []byte(display.Printable(message))
	var b strings.Builder
	err := r.Render(&b, source, parseMessage(source))
	// An entity in the message may have become a control character.
	return template.HTML(display.Printable(b.String())), err
}
