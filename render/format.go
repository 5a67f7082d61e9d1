package render

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/cstream/cstream/decode"
)

const unknown = "unknown"

// Count returns a number with its noun: "1 run", "1,200 runs".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return thousands(int64(n)) + " " + noun
}

func thousands(n int64) string { return separated(strconv.FormatInt(n, 10)) }

// separated puts commas into a row of digits.
func separated(digits string) string {
	if len(digits) <= 3 {
		return digits
	}
	return separated(digits[:len(digits)-3]) + "," + digits[len(digits)-3:]
}

// elapsed returns milliseconds as a person would say them, or "" if unknown.
func elapsed(ms decode.Int) string {
	switch seconds := ms.Value / 1000; {
	case !ms.Known:
		return ""
	case ms.Value < 1000:
		return fmt.Sprintf("%dms", ms.Value)
	case seconds < 60:
		return fmt.Sprintf("%d.%ds", seconds, ms.Value%1000/100)
	case seconds < 3600:
		return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("%sh%02dm", thousands(seconds/3600), seconds/60%60)
	}
}

// timestamp returns RFC 3339 in UTC with milliseconds, or "" if unknown.
func timestamp(ms decode.Int) string {
	if !ms.Known {
		return ""
	}
	return time.UnixMilli(ms.Value).UTC().Format("2006-01-02T15:04:05.000Z")
}

// dollars rounds a cost for reading, but never to nothing.
func dollars(cost *big.Rat) string {
	if cost == nil {
		return unknown
	}
	whole, fraction, _ := strings.Cut(cost.FloatString(4), ".")
	if whole == "0" && fraction == "0000" && cost.Sign() > 0 {
		return "<$0.0001"
	}
	return "$" + separated(whole) + "." + fraction
}

func clip(text string, width int) string { return ansi.Truncate(text, max(width, 0), "…") }

// clipStart keeps the end, which is the telling part of a path.
func clipStart(text string, width int) string {
	excess := ansi.StringWidth(text) - width
	if excess <= 0 {
		return text
	}
	// A cut in the middle of a wide character keeps that character.
	if end := ansi.TruncateLeft(text, excess+1, "…"); ansi.StringWidth(end) <= width {
		return end
	}
	return ansi.TruncateLeft(text, excess+2, "…")
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-ansi.StringWidth(text)))
}
