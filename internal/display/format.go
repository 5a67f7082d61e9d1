// Package display prepares text for people, in the same way for every view. It formats
// numbers, and escapes, truncates and colours text.
package display

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// Unknown stands for a figure that the stream does not give.
const Unknown = "unknown"

// Count returns a number with its noun: "1 run", "1,200 runs".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Thousands(n) + " " + noun
}

// Thousands formats a non-negative number with commas, as in "1,200".
func Thousands[N int | int64](n N) string { return withCommas(strconv.FormatInt(int64(n), 10)) }

// Sum is like Thousands, for a big.Int. It returns Unknown for nil.
func Sum(n *big.Int) string {
	if n == nil {
		return Unknown
	}
	return withCommas(n.String())
}

func withCommas(digits string) string {
	if len(digits) <= 3 {
		return digits
	}
	return withCommas(digits[:len(digits)-3]) + "," + digits[len(digits)-3:]
}

// Elapsed formats a duration as Milliseconds does, or returns "" if it is not known.
func Elapsed(d time.Duration, known bool) string {
	if !known {
		return ""
	}
	return Milliseconds(d.Milliseconds())
}

// Milliseconds formats a duration for people: "850ms", "4.2s", "3m07s" or "1h05m".
func Milliseconds(ms int64) string {
	switch seconds := ms / 1000; {
	case ms < 1000:
		return fmt.Sprintf("%dms", ms)
	case seconds < 60:
		return fmt.Sprintf("%d.%ds", seconds, ms%1000/100)
	case seconds < 3600:
		return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("%sh%02dm", Thousands(seconds/3600), seconds/60%60)
	}
}

// Dollars formats a cost to four decimal places. A positive cost that would round to zero is
// shown as "<$0.0001". It returns Unknown for nil.
func Dollars(cost *big.Rat) string {
	if cost == nil {
		return Unknown
	}
	whole, fraction, _ := strings.Cut(cost.FloatString(4), ".")
	if whole == "0" && fraction == "0000" && cost.Sign() > 0 {
		return "<$0.0001"
	}
	return "$" + withCommas(whole) + "." + fraction
}

// Doubts returns the prefix that marks a figure as uncertain. The prefix has the string atLeast if the
// figure is a lower bound, followed by ~ if the figure is an estimate.
func Doubts(isEstimate, isLowerBound bool, atLeast string) (mark string) {
	if isLowerBound {
		mark = atLeast
	}
	if isEstimate {
		mark += "~"
	}
	return mark
}
