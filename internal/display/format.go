// Package display prepares text for people, the same way in every view: it words numbers, and
// escapes, shortens and colours text.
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

// Thousands returns a number that is not negative, with commas.
func Thousands[N int | int64](n N) string { return separated(strconv.FormatInt(int64(n), 10)) }

// Sum is Thousands for a sum, which is nil if it is unknown.
func Sum(n *big.Int) string {
	if n == nil {
		return Unknown
	}
	return separated(n.String())
}

func separated(digits string) string {
	if len(digits) <= 3 {
		return digits
	}
	return separated(digits[:len(digits)-3]) + "," + digits[len(digits)-3:]
}

// Elapsed returns a duration as a person would say it, or "" if it is not known.
func Elapsed(d time.Duration, known bool) string {
	if !known {
		return ""
	}
	return Milliseconds(d.Milliseconds())
}

// Milliseconds is Elapsed for a number of them.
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

// Dollars rounds a cost for reading, but never to nothing. Nil is unknown.
func Dollars(cost *big.Rat) string {
	if cost == nil {
		return Unknown
	}
	whole, fraction, _ := strings.Cut(cost.FloatString(4), ".")
	if whole == "0" && fraction == "0000" && cost.Sign() > 0 {
		return "<$0.0001"
	}
	return "$" + separated(whole) + "." + fraction
}
