package report

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/cstream/cstream/internal/display"
)

// run writes the sections of one run, with prefix before its verdict.
func (m *markdown) run(r *run, prefix string) {
	m.add("## " + r.icon + " " + prefix + quoteText(r.Heading))
	figures := ""
	for _, f := range r.Figures {
		figures += f.Lead + f.Text
	}
	if figures != "" {
		m.add(quoteText(figures))
	}
	m.reasons(r.Objections)
	if r.CheckOutput != "" {
		m.block(block{outputBlock, r.CheckOutput})
	}
	if r.Error != "" {
		m.block(block{outputBlock, r.Error})
	}
	if r.LastProse != "" {
		m.add("**The log ends with:**")
		m.block(block{outputBlock, r.LastProse})
	}
	if r.StillRunning != "" {
		m.add("**Still running at the end:** " + codeSpan(r.StillRunning))
	}
	if c := r.Doing(); c != nil {
		m.add("**Its last call:** " + callItem(c))
	}
	if r.Prompt != "" {
		m.add("### Prompt")
		m.prompt(r.Prompt)
	}
	if r.Answer != "" {
		m.add("### " + r.AnswerHeading)
		limit := m.limit
		if !m.full {
			limit = min(8*limit, maxMarkdown) // the answer gets more room, since it is what a reviewer reads
		}
		m.add(m.message(r.Answer, limit))
	}
	m.files(r)
	m.problems(r.Problems)
	m.repeats(r.Repeats())
	if m.full {
		m.transcript(r.Steps)
	} else {
		m.outline(r)
	}
	m.fold("Details", false, func() {
		var lines []string
		for _, d := range r.Details {
			lines = append(lines, "- **"+d.Name+":** "+quoteText(d.Value))
		}
		m.add(strings.Join(lines, "\n"))
	})
}

// prompt folds a long prompt, which would push the answer out of sight.
func (m *markdown) prompt(prompt string) {
	write := func() { m.add(indent(m.message(prompt, m.limit), "> ", "> ")) }
	if isLong(prompt) {
		m.fold(quoteHTML(title(prompt)), false, write)
	} else {
		write()
	}
}

func (m *markdown) files(r *run) {
	if len(r.Files) > 0 {
		m.add("### " + r.FilesHeading)
	}
	if r.FilesNote != "" {
		m.add(quoteText(r.FilesNote))
	}
	var names []string // list items for the files whose diff is not shown
	diffs := 0
	for _, f := range r.Files {
		note := f.Note
		if f.Added+f.Removed > 0 {
			note += fmt.Sprintf(" · +%d −%d", f.Added, f.Removed)
		}
		if f.Diff.Text == "" || diffs >= m.limit/10 || m.overflowed() {
			m.shortened = m.shortened || f.Diff.Text != ""
			names = append(names, "- "+codeSpan(f.Path)+" "+note)
			continue
		}
		diffs++
		m.fold("<code>"+html.EscapeString(f.Path)+"</code> "+note, false, func() { m.block(f.Diff) })
	}
	m.list(names, "more file")
}

func (m *markdown) problems(calls []*call) {
	if len(calls) == 0 {
		return
	}
	m.add("### Calls that need a look")
	shown := calls[:min(len(calls), m.limit/10)]
	for _, c := range shown {
		if m.overflowed() {
			return
		}
		blocks := c.Blocks()
		open := len(calls) <= 3 && !slices.ContainsFunc(blocks, func(b block) bool { return isLong(b.Text) })
		m.call(c, blocks, nil, open)
	}
	m.leftOut(len(calls)-len(shown), "more call")
}

func (m *markdown) repeats(repeats []repeat) {
	var items []string
	for _, r := range repeats {
		items = append(items, "- "+quoteLineStarts(quoteText(r.Tool))+" "+codeSpan(r.Target)+" · "+r.Count())
	}
	if items != nil {
		m.add("### Repeated calls")
		m.list(items, "more call")
	}
}

// outline lists a run's calls without their contents, then its notes and thoughts.
func (m *markdown) outline(r *run) {
	var calls, notes, thoughts []string
	for _, s := range r.Steps {
		switch {
		case s.Call != nil:
			calls = appendCallItems(calls, s.Call)
		case s.Note != "":
			notes = append(notes, "- "+codeSpan(shortLine(s.Note)))
		case s.Thought != "":
			thoughts = append(thoughts, s.Thought)
		}
	}
	if len(calls) > 0 {
		m.fold("All calls ("+display.Thousands(len(calls))+")", false, func() { m.list(calls, "more call") })
	}
	if len(notes) > 0 {
		m.fold(display.Count(len(notes), "note")+" from the agent", false, func() { m.list(notes, "more note") })
	}
	if len(thoughts) > 0 {
		m.fold(display.Count(len(thoughts), "thought"), false, func() { m.add(m.message(strings.Join(thoughts, "\n\n"), m.limit)) })
	}
}

func callItem(c *call) string {
	item := quoteLineStarts(quoteText(c.Tool))
	if c.Target != "" {
		item += " " + codeSpan(c.Target)
	}
	if c.Problem != "" {
		item = joinWithDots(item, "**"+c.Problem+"**")
	}
	return joinWithDots(item, c.Time)
}

func appendCallItems(items []string, c *call) []string {
	items = append(items, strings.Repeat("  ", c.depth)+"- "+callItem(c))
	for _, child := range c.Children {
		items = appendCallItems(items, child)
	}
	return items
}

func (m *markdown) transcript(steps []step) {
	if len(steps) > 0 {
		m.add("### Transcript")
	}
	for _, s := range steps {
		switch {
		case s.Call != nil:
			m.call(s.Call, s.Call.Blocks(), s.Call.Children, false)
		case s.Thought != "":
			m.fold("Thought", false, func() { m.add(m.message(s.Thought, m.limit)) })
		case s.Note != "":
			m.add("**Note:** " + quoteText(s.Note))
		default:
			m.add(m.message(s.Message, m.limit))
		}
	}
}

func (m *markdown) call(c *call, blocks []block, children []*call, open bool) {
	summary := quoteHTML(c.Tool)
	if c.Target != "" {
		summary += " <code>" + html.EscapeString(c.Target) + "</code>"
	}
	if c.Problem != "" {
		summary += " · <b>" + c.Problem + "</b>"
	}
	summary = joinWithDots(summary, quoteHTML(c.Remark), c.Time)
	asked := c.Asked()
	if len(blocks)+len(children)+len(asked) == 0 {
		m.add("<p>" + summary + "</p>")
		return
	}
	m.fold(summary, open, func() {
		if asked != "" {
			m.add("**Asked:**")
			m.block(block{outputBlock, asked})
		}
		if len(children) > 0 {
			m.add("**Did:**")
			m.add("<blockquote>")
			for _, child := range children {
				m.call(child, child.Blocks(), child.Children, false)
			}
			m.add("</blockquote>")
		}
		if asked != "" && len(blocks) > 0 {
			m.add("**Answered:**")
		}
		for _, b := range blocks {
			m.block(b)
		}
	})
}
