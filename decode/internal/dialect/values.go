package dialect

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// IsBool reports whether v is true or false.
func IsBool(v rawjson.Value) bool { return v.IsTrue() || v.IsFalse() }

// Number reads a whole number, given as a JSON number or as a string of digits.
func Number(v rawjson.Value) wire.Maybe[int64] {
	if text := v.Quoted(); text != nil {
		n, size := rawjson.Digits(text)
		if size == 0 || size < len(text) {
			return wire.Maybe[int64]{}
		}
		return wire.Known(n)
	}
	n, ok := v.Int()
	return wire.Maybe[int64]{Value: n, Known: ok}
}

// Counter reads a count, such as of tokens: a whole number from 0 to wire.MaxCounter.
func Counter(v rawjson.Value) wire.Maybe[int64] {
	n, ok := v.Int()
	if !ok || n < 0 || n > wire.MaxCounter {
		return wire.Maybe[int64]{}
	}
	return wire.Known(n)
}

// Counters reads the four counters of wire.Tokens, and reports whether all of them are valid.
func Counters(input, output, cacheRead, cacheWrite rawjson.Value) (wire.Tokens, bool) {
	i, o, r, w := Counter(input), Counter(output), Counter(cacheRead), Counter(cacheWrite)
	return wire.Tokens{Input: i.Value, Output: o.Value, CacheRead: r.Value, CacheWrite: w.Value}, i.Known && o.Known && r.Known && w.Known
}

// milliseconds reads a number from 0 to limit, and drops its fraction.
func milliseconds(v rawjson.Value, limit int64) (int64, bool) {
	n := Number(v)
	if !n.Known && !bytes.ContainsAny(v.JSON(), "eE") {
		whole, _, _ := bytes.Cut(v.JSON(), []byte{'.'})
		value, size := rawjson.Digits(whole)
		n = wire.Maybe[int64]{Value: value, Known: size > 0 && size == len(whole)}
	}
	return n.Value, n.Known && 0 <= n.Value && n.Value <= limit
}

// Duration reads a number of milliseconds.
func Duration(v rawjson.Value) wire.Maybe[time.Duration] {
	ms, ok := milliseconds(v, math.MaxInt64/int64(time.Millisecond))
	if !ok {
		return wire.Maybe[time.Duration]{}
	}
	return wire.Known(time.Duration(ms) * time.Millisecond)
}

// MaxTime is the last millisecond of the year 9999, where RFC 3339 ends.
const MaxTime = 253402300799999

// UnixTime reads a time in Unix milliseconds. It returns the zero Time if v is absent or
// invalid.
func UnixTime(v rawjson.Value) time.Time {
	if !v.Present() {
		return time.Time{}
	}
	ms, ok := milliseconds(v, MaxTime)
	if !ok {
		return time.Time{}
	}
	return time.UnixMilli(ms)
}

// ErrorMessage returns the message of an error, which agents give either as a string or as an
// object with a "message" member.
func ErrorMessage(v rawjson.Value) rawjson.Value {
	if v.IsString() {
		return v
	}
	return v.Get("message")
}

// ContentText returns all the text in a tool's content. The content is either a string or, as in
// MCP, a list of blocks.
func ContentText(v rawjson.Value) string { return string(appendContent(nil, 0, v)) }

// appendContent appends the text of v to dst, with a newline between blocks. dst[start:] is the
// text collected so far.
func appendContent(dst []byte, start int, v rawjson.Value) []byte {
	if v.IsObject() {
		return appendContent(dst, start, v.Get("text"))
	}
	for block := range v.Elements() {
		dst = appendContent(dst, start, block)
	}
	text := v.Quoted()
	if len(text) > 0 && len(dst) > start {
		dst = append(dst, '\n')
	}
	return text.Append(dst)
}

// MaybeString returns v if it is a string, and otherwise an unknown value.
func MaybeString(v rawjson.Value) wire.Maybe[string] {
	return wire.Maybe[string]{Value: v.String(), Known: v.IsString()}
}

// CountLines counts the lines of a file. The last line need not end in a newline.
func CountLines(content rawjson.Quoted) (n int64) {
	for len(content) > 0 {
		_, content = content.CutLine()
		n++
	}
	return n
}

// CurrentTodo returns the text of the item that is being worked on. If no item is active, it
// returns the first unfinished item. If all are done, it returns the last item.
func CurrentTodo(todos []wire.Todo) string {
	for _, todo := range todos {
		if todo.Active {
			return todo.Text
		}
	}
	for i, todo := range todos {
		if !todo.Done || i == len(todos)-1 {
			return todo.Text
		}
	}
	return ""
}

// Output returns the output of a call. If the agent truncated the output, a last
// line is added to say so.
func Output(text string, truncated bool) wire.Maybe[string] {
	if truncated {
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		text += "[cut short by the agent]\n"
	}
	return wire.Known(text)
}

// Cost reads an amount in dollars, and returns it in billionths of a dollar. The rounding removes the
// noise of the agent's floating-point sums.
func Cost(v rawjson.Value) wire.Maybe[int64] {
	dollars, err := strconv.ParseFloat(string(v.JSON()), 64)
	if err != nil || dollars < 0 || dollars > 1e6 {
		return wire.Maybe[int64]{}
	}
	return wire.Known(int64(math.Round(dollars * 1e9)))
}

// CostUnlessZero is like Cost, but treats 0 as unknown. It is for agents that report 0 when they have
// no price for a model.
func CostUnlessZero(v rawjson.Value) wire.Maybe[int64] {
	cost := Cost(v)
	cost.Known = cost.Value > 0
	return cost
}

// CountDiff returns how many lines a unified diff adds and removes. Both counts are unknown if diff is
// not a string.
func CountDiff(diff rawjson.Value) (added, removed wire.Maybe[int64]) {
	added.Known, removed.Known = diff.IsString(), diff.IsString()
	text := diff.String()
	if _, hunks, hasHeader := strings.Cut("\n"+text, "\n@@"); hasHeader {
		text = hunks
	}
	added.Value, removed.Value = int64(strings.Count("\n"+text, "\n+")), int64(strings.Count("\n"+text, "\n-"))
	return added, removed
}

// Replaced returns a file's content with old replaced by with. The result is unknown unless the
// content is known and contains old exactly once.
func Replaced(content wire.Maybe[string], old, with rawjson.Value) wire.Maybe[string] {
	if !content.Known || !old.IsString() || strings.Count(content.Value, old.String()) != 1 {
		return wire.Maybe[string]{}
	}
	return wire.Known(strings.Replace(content.Value, old.String(), with.String(), 1))
}
