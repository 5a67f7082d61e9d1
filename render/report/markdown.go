package report

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/usage"
)

// maxMarkdown is the size limit of a Markdown report. It is in bytes, so that the report fits a site's
// limit no matter how the site counts characters.
const maxMarkdown = 60_000

// Markdown writes a report for a pull request or a GitHub Actions step summary. Unless o.Full is set, it
// shortens the longest parts so that the report fits in 60,000 bytes, and adds a note that says so. The
// report ends with a blank line. If there are no runs and o.Trouble is empty, Markdown writes nothing.
//
// It returns [ErrNoSteps] if a run's Transcript was not collected with [dedup.KeepSteps].
func Markdown(w io.Writer, runs []usage.PricedRun, o Options) error {
	if len(runs) == 0 && o.Trouble == "" {
		return nil
	}
	room := maxRows
	if o.Full {
		room = math.MaxInt
	}
	shown, err := newReport(runs, o, room)
	if err != nil {
		return err
	}
	page := markdown{report: shown, full: o.Full, masked: o.Masked}
	if o.Full {
		return page.write(w, math.MaxInt)
	}
	_, err = w.Write(page.fit())
	return err
}

// A markdown holds a report and the state of one attempt to write it as Markdown.
type markdown struct {
	report
	full, masked bool

	w         maskDetector
	limit     int // about how many bytes one part may have; also caps the number of parts
	size      int
	shortened bool
}

// fit searches for the highest limit at which the report fits in maxMarkdown, and returns that
// report. Some limit always fits, because a limit of 0 leaves only headings and counts.
func (m markdown) fit() (best []byte) {
	low, high := 0, maxMarkdown
	for limit := high; low <= high; limit = (low + high) / 2 {
		var b bytes.Buffer
		_ = m.write(&b, limit) // a Buffer does not fail
		if b.Len() <= maxMarkdown {
			best, low = b.Bytes(), limit+limit/100+1
		} else {
			high = limit - 1
		}
	}
	return best
}

// write writes the report with the given limit. It works on a copy of m, so that each attempt starts afresh.
func (m markdown) write(w io.Writer, limit int) error {
	buffered := bufio.NewWriter(w)
	m.w, m.limit = maskDetector{Writer: buffered}, limit
	m.trouble()
	if len(m.Runs) == 1 {
		m.run(m.Runs[0], "")
	} else if len(m.Runs) > 1 {
		m.severalRuns()
	}
	if m.masked && m.w.seen {
		m.add("_`***` stands for a secret that cstream has hidden._")
	}
	if m.shortened {
		m.add("_Shortened to fit 60,000 characters. `cstream report --full` has everything._")
	}
	return buffered.Flush()
}

// add writes one block. The buffered writer keeps any error, and returns it from Flush.
func (m *markdown) add(block string) {
	_, _ = m.w.Write([]byte(block + "\n\n"))
	m.size += len(block) + 2
}

// overflowed reports whether this attempt is already too long, so that the rest can be skipped.
func (m *markdown) overflowed() bool { return !m.full && m.size > maxMarkdown }

func (m *markdown) trouble() {
	if m.Trouble == "" {
		return
	}
	m.add("## ⛔ " + quoteText(m.Trouble))
	m.reasons(m.Reasons)
}

func (m *markdown) reasons(messages []string) {
	var items []string
	for _, message := range messages {
		items = append(items, "- "+codeSpan(message))
	}
	m.list(items, "more reason")
}

func (m *markdown) severalRuns() {
	count := len(m.Runs) + len(m.unlisted)
	m.add("## " + display.Count(count, "run"))
	m.add(quoteText(m.Totals))
	header := append([]string{"#", "Verdict", "Task", "Where"}, m.Columns...)
	lines := []string{tableRow(header), tableRow(slices.Repeat([]string{"---"}, len(header)))}
	listed := chooseRuns(m.Runs, m.limit/2)
	for _, r := range listed {
		cells := []string{strconv.Itoa(r.Number), r.icon + " " + r.Verdict, quoteText(r.Title), quoteText(r.Place)}
		for _, cell := range r.Cells {
			cells = append(cells, quoteText(cell))
		}
		lines = append(lines, tableRow(cells))
	}
	m.add(strings.Join(lines, "\n"))
	m.leftOut(count-len(listed), "more run")

	var reasons []string
	for _, r := range m.WentWrong() {
		reasons = append(reasons, fmt.Sprintf("- Run %d, %s: %s", r.Number, codeSpan(r.Log), codeSpan(r.Reason)))
	}
	if reasons != nil {
		m.add("**Went wrong:**")
		m.list(reasons, "more run")
	}

	detailed := chooseRuns(m.Runs, m.limit/25)
	if !m.full {
		detailed = chooseRuns(detailed, maxSections)
	}
	for _, r := range detailed {
		if m.overflowed() {
			return
		}
		m.run(r, fmt.Sprintf("Run %d: ", r.Number))
	}
	m.leftOut(count-len(detailed), "run report")
}

// chooseRuns returns up to n runs in their order, preferring runs that went wrong.
func chooseRuns(runs []*run, n int) []*run {
	var bad, good []*run
	for _, r := range runs {
		if r.wentWell() {
			good = append(good, r)
		} else {
			bad = append(bad, r)
		}
	}
	chosen := slices.Concat(bad, good)[:min(n, len(runs))]
	slices.SortFunc(chosen, func(a, b *run) int { return a.Number - b.Number })
	return chosen
}

// fold writes body inside a <details> element. summary must be one line of HTML.
func (m *markdown) fold(summary string, open bool, body func()) {
	tag := "<details>"
	if open {
		tag = "<details open>"
	}
	m.add(tag + "<summary>" + summary + "</summary>")
	body()
	m.add("</details>")
}

func (m *markdown) block(b block) {
	if b.Kind == messageBlock {
		m.add(m.message(b.Text, m.limit))
		return
	}
	m.shortened = m.shortened || len(b.Text) > m.limit
	m.add(fence(b.Kind, b.shortened(m.limit)))
}

func (m *markdown) message(text string, limit int) string {
	m.shortened = m.shortened || len(text) > limit
	return rewrite(block{Text: text}.shortened(limit))
}

// list writes as many items as the limit has room for.
func (m *markdown) list(items []string, noun string) {
	n, size := 0, 0
	for n < len(items) && (size+len(items[n]))/4 < m.limit {
		size += len(items[n])
		n++
	}
	if n > 0 {
		m.add(strings.Join(items[:n], "\n"))
	}
	m.leftOut(len(items)-n, noun)
}

func (m *markdown) leftOut(n int, noun string) {
	if n > 0 {
		m.shortened = true
		m.add("_" + display.Count(n, noun) + " left out._")
	}
}
