package dialect

import (
	"bytes"
	"math"
	"strings"
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// IsBool reports whether v is true or false.
func IsBool(v rawjson.Value) bool { return v.IsTrue() || v.IsFalse() }

// Number reads a whole number, which may be in a string.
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

// Counter reads a count of tokens: a whole number that is not negative.
func Counter(v rawjson.Value) wire.Maybe[int64] {
	n, ok := v.Int()
	if !ok || n < 0 || n > wire.MaxCounter {
		return wire.Maybe[int64]{}
	}
	return wire.Known(n)
}

// Counters reads the four counters of Tokens, and reports whether all are sound.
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

// UnixTime reads a time in Unix milliseconds. It is zero if there is none.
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

// Reason returns an error that is either a string or an object with a message.
func Reason(v rawjson.Value) rawjson.Value {
	if v.IsString() {
		return v
	}
	return v.Get("message")
}

// ContentText returns all the text in a tool's content, which is a string or, as
// MCP has it, a list of blocks.
func ContentText(v rawjson.Value) string { return string(appendContent(nil, 0, v)) }

// appendContent adds to the text in dst[start:], with a newline between blocks.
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

// Content returns a string as known, and anything else as unknown.
func Content(v rawjson.Value) wire.Maybe[string] {
	return wire.Maybe[string]{Value: v.String(), Known: v.IsString()}
}

// Lines counts the lines of a file, of which the last may lack its newline.
func Lines(content rawjson.Quoted) (n int64) {
	for len(content) > 0 {
		_, content = content.CutLine()
		n++
	}
	return n
}

// CurrentTodo returns the item that is being worked on, or else the first that
// is not done, or else the last.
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

// Output returns what a read or a search gave, with a last line if the agent cut it short.
func Output(text string, isCut bool) wire.Maybe[string] {
	if isCut {
		text = strings.TrimSuffix(text, "\n") + "\n[cut short by the agent]\n"
	}
	return wire.Known(text)
}
