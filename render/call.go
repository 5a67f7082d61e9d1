package render

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
)

func statusColor(status wire.Status) display.Look {
	switch status {
	case dedup.CallOK:
		return display.Green
	case dedup.CallFailed:
		return display.Red
	}
	return display.Yellow
}

// detail says what a call changed, or why it did not succeed.
func detail(c *dedup.Call) string {
	switch c.Status {
	case dedup.CallOK:
		return changeDetail(c)
	case dedup.CallBackground:
		return "still running"
	}
	return cmp.Or(c.Error, c.Outcome)
}

func changeDetail(c *dedup.Call) string {
	if c.Change == "" {
		return ""
	}
	var parts []string
	if c.LinesAdded.Known {
		parts = append(parts, "+"+strconv.FormatInt(c.LinesAdded.Value, 10))
	}
	if c.LinesRemoved.Known && (c.LinesAdded.Known || c.LinesRemoved.Value > 0) {
		parts = append(parts, "-"+strconv.FormatInt(c.LinesRemoved.Value, 10))
	}
	if c.Change != wire.Modified || parts == nil {
		parts = append(parts, string(c.Change))
	}
	return strings.Join(parts, " ")
}

// callLine joins head, the call's target, about and tail into a line that fits width. If the target and
// about do not both fit, they are clipped, but neither to less than half of the room.
func callLine(head string, c *dedup.Call, about, tail string, width int, o *Options) string {
	const gap = "  "
	target, about := display.OneLine(c.Target), display.OneLine(about)
	// This test is cheap and safe: text is never wider on screen than its length in bytes.
	if len(head)+len(target)+len(gap)+len(about)+len(tail) > width {
		room := width - ansi.StringWidth(head+tail)
		if target != "" && about != "" {
			room -= len(gap)
		}
		about = display.Clip(about, max(room/2, room-ansi.StringWidth(target)))
		room -= ansi.StringWidth(about)
		if c.Target == c.Path {
			target = display.ClipStart(target, room)
		} else {
			target = display.Clip(target, room)
		}
	}
	if target != "" && about != "" {
		target += gap
	}
	return display.Clip(strings.TrimRight(head+target+o.paint(statusColor(c.Status), about), " ")+tail, width)
}
