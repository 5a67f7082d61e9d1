package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/escape"
	"github.com/cstream/cstream/internal/style"
	"github.com/cstream/cstream/usage"
)

// summary closes the watching view of a run.
func (v *watcher) summary(r *dedup.Run, trouble string) {
	const labelWidth = len("session")
	room := v.width() - labelWidth - 4
	label := func(name string) string { return "  " + v.paint(style.Dim, style.Pad(name, labelWidth)) + "  " }
	row := func(name, text string) { v.line(style.Clip(label(name)+text, v.width())) }

	v.endList()
	v.line(style.Clip(v.verdict(r, trouble), v.width()))
	if r.Calls > 0 {
		row("calls", v.calls(r))
	}
	if r.Calls > 0 || len(r.Changes) > 0 {
		row("files", files(r, room))
	}
	if len(r.Background) > 0 {
		row("running", v.paint(style.Yellow, escape.OneLine(strings.Join(r.Background, "; "))))
	}
	used := v.Prices.Record(r)
	row("tokens", tokens(used.Tokens, room))
	if used.Cost != nil {
		row("cost", style.Dollars(used.Cost.Exact()))
	}
	v.line(label("session") + cmp.Or(escape.OneLine(r.SessionID), style.Unknown)) // whole, to be copied
	v.endList()
}

func (v *watcher) verdict(r *dedup.Run, trouble string) string {
	verdict, look := "Success", style.Green
	but := ""
	switch {
	case r.Status == dedup.RunError:
		verdict, look = "Failed", style.Red
	case r.Status == dedup.RunUnfinished:
		verdict, look = "Unfinished", style.Red
	case trouble != "":
		verdict, look, but = "Finished", style.Red, ", but "+escape.OneLine(trouble)
	}
	verdict = v.paint(style.Bold+";"+look, verdict)
	if took := r.Elapsed(); took.Known {
		verdict += " after " + style.Elapsed(took.Get())
	}
	return verdict + but
}

func (v *watcher) calls(r *dedup.Run) string {
	text := style.Thousands(r.Calls)
	if r.FailedCalls > 0 {
		text += ", " + v.paint(style.Red, style.Thousands(r.FailedCalls)+" failed")
	}
	if r.DeniedCalls > 0 {
		text += ", " + v.paint(style.Yellow, style.Thousands(r.DeniedCalls)+" denied")
	}
	return text
}

// files counts the changed files, and names as many as there is room for.
func files(r *dedup.Run, room int) string {
	var names []string
	for _, file := range r.Changes {
		names = append(names, escape.OneLine(file.Path))
	}
	text, separator := style.Thousands(len(names))+" changed", ": "
	switch {
	case r.ListsEditsOnly():
		text += " (edits only)"
	case r.SawDisk():
		text += " during the run"
	}
	for i, name := range names {
		longer := text + separator + name
		width := ansi.StringWidth(longer)
		if width > room || i < len(names)-1 && width > room-len(", …") {
			return strings.TrimSuffix(text+separator+"…", ": …")
		}
		text, separator = longer, ", "
	}
	return text
}

func tokens(t *usage.Tokens, room int) string {
	if t == nil {
		return style.Unknown
	}
	total := style.Thousands(t.Total())
	parts := fmt.Sprintf(" (%s in, %s out, %s cached)", style.Thousands(t.Input), style.Thousands(t.Output), style.Thousands(t.Cached()))
	if len(total+parts) > room {
		return total
	}
	return total + parts
}
