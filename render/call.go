package render

import (
	"cmp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/cstream/cstream/dedup"
)

func styleOf(status dedup.CallStatus) style {
	switch status {
	case dedup.CallOK:
		return green
	case dedup.CallFailed:
		return red
	}
	return yellow
}

// detail says what a call changed, or why it did not succeed.
func detail(c *dedup.Call) string {
	switch c.Status {
	case dedup.CallOK:
		return changeDetail(c)
	case dedup.CallFailed:
		if exit := "exit " + digits(c.ExitCode); c.ExitCode.Value != 0 && c.Error != exit {
			return exit + ": " + c.Error
		}
	}
	return cmp.Or(c.Error, c.Outcome)
}

func changeDetail(c *dedup.Call) string {
	if c.Change == "" {
		return ""
	}
	var parts []string
	if c.LinesAdded.Known {
		parts = append(parts, "+"+digits(c.LinesAdded))
	}
	if c.LinesRemoved.Known {
		parts = append(parts, "-"+digits(c.LinesRemoved))
	}
	if c.Change != dedup.Modified || parts == nil {
		parts = append(parts, string(c.Change))
	}
	return strings.Join(parts, " ")
}

// callLine returns head, a call's target, about and tail, within width. Where
// target and about do not both fit, each is sure of half the room.
func callLine(head string, c *dedup.Call, about, tail string, width int, o Options) string {
	const gap = "  "
	target, about := OneLine(c.Target), OneLine(about)
	room := width - ansi.StringWidth(head+tail)
	if target != "" && about != "" {
		room -= len(gap)
	}
	about = clip(about, max(room/2, room-ansi.StringWidth(target)))
	if room -= ansi.StringWidth(about); c.Target == c.Path {
		target = clipStart(target, room)
	} else {
		target = clip(target, room)
	}
	if target != "" && about != "" {
		target += gap
	}
	return clip(strings.TrimRight(head+target+o.paint(styleOf(c.Status), about), " ")+tail, width)
}
