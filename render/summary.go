package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/usage"
)

// summary closes the watching view of a run.
func (v *watcher) summary(r *dedup.Run, changes *dedup.Changes) {
	label := func(name string) string { return "  " + v.paint(dim, pad(name, len("session"))) + "  " }
	v.endList()
	v.line(clip(v.verdict(r), v.width()))
	if r.Calls > 0 {
		v.line(clip(label("calls")+v.calls(r), v.width()))
		v.line(clip(label("files")+files(changes, v.room(label(""))), v.width()))
	}
	v.line(clip(label("tokens")+tokens(r, v.room(label(""))), v.width()))
	v.line(label("session") + cmp.Or(OneLine(r.SessionID), unknown)) // whole, to be copied
	v.endList()
}

// room returns the width that is left after text.
func (v *watcher) room(text string) int { return v.width() - ansi.StringWidth(text) }

func (v *watcher) verdict(r *dedup.Run) string {
	verdict, colour, took := "Success", green, r.Duration
	switch r.Status {
	case dedup.RunError:
		verdict, colour = "Failed", red
	case dedup.RunUnfinished:
		verdict, colour = "Unfinished", red
		took = decode.Int{Value: r.LastAt.Value - r.StartedAt.Value, Known: r.LastAt.Value > r.StartedAt.Value}
	}
	if verdict = v.paint(bold+";"+colour, verdict); took.Known {
		verdict += " after " + elapsed(took)
	}
	return verdict
}

func (v *watcher) calls(r *dedup.Run) string {
	text := thousands(int64(r.Calls))
	if r.FailedCalls > 0 {
		text += ", " + v.paint(red, thousands(int64(r.FailedCalls))+" failed")
	}
	if r.DeniedCalls > 0 {
		text += ", " + v.paint(yellow, thousands(int64(r.DeniedCalls))+" denied")
	}
	return text
}

// files counts the changed files, and names as many as there is room for.
func files(changes *dedup.Changes, room int) string {
	var names []string
	for path := range changes.All() {
		names = append(names, OneLine(path))
	}
	text, separator := thousands(int64(len(names)))+" changed", ": "
	for i, name := range names {
		longer := text + separator + name
		if width := ansi.StringWidth(longer); width > room || i < len(names)-1 && width > room-len(", …") {
			return strings.TrimSuffix(text+separator+"…", ": …")
		}
		text, separator = longer, ", "
	}
	return text
}

func tokens(r *dedup.Run, room int) string {
	t, _ := usage.TokensOf(r)
	if t == nil {
		return unknown
	}
	total := thousands(t.Total())
	parts := fmt.Sprintf(" (%s in, %s out, %s cached)", thousands(t.Input), thousands(t.Output), thousands(t.Cached()))
	if len(total+parts) > room {
		return total
	}
	return total + parts
}
