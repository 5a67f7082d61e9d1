package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/cstream/cstream/decode"
)

// An object builds one JSON object after another in the same memory.
type object struct{ buf []byte }

func (o *object) key(name string) {
	separator := `,"`
	if len(o.buf) == 0 {
		separator = `{"`
	}
	o.buf = append(append(append(o.buf, separator...), name...), `":`...)
}

// literal adds JSON as it is, or null if it is empty.
func (o *object) literal(name, value string) {
	if o.key(name); value == "" {
		value = "null"
	}
	o.buf = append(o.buf, value...)
}

// text adds a string, or null if it is empty.
func (o *object) text(name, value string) {
	if value == "" {
		o.literal(name, "")
		return
	}
	o.key(name)
	o.buf = appendQuoted(o.buf, strings.ToValidUTF8(value, "\ufffd")) // a file's name may not be
}

func (o *object) number(name string, n decode.Int) { o.literal(name, digits(n)) }

// raw adds JSON from the stream, less any white space that a formatter put in.
func (o *object) raw(name string, value []byte) {
	if len(value) == 0 {
		o.literal(name, "")
		return
	}
	o.key(name)
	buf := bytes.NewBuffer(o.buf)
	_ = json.Compact(buf, value) // the decoder has validated it
	o.buf = buf.Bytes()
}

// end returns the object, on loan until the next one is begun.
func (o *object) end(source string, line int) decode.Value {
	o.buf = append(o.buf, '}')
	v := decode.Value{Source: source, Line: line, JSON: o.buf}
	o.buf = o.buf[:0]
	return v
}

func digits(n decode.Int) string {
	if !n.Known {
		return ""
	}
	return strconv.FormatInt(n.Value, 10)
}

// appendQuoted appends valid UTF-8 as a JSON string.
func appendQuoted[T string | []byte](dst []byte, text T) []byte {
	dst = append(dst, '"')
	start := 0
	for i := range len(text) {
		c := text[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		dst, start = append(dst, text[start:i]...), i+1
		if n := strings.IndexByte("\n\"\\\t\r", c); n >= 0 {
			dst = append(dst, '\\', `n"\tr`[n])
		} else {
			dst = fmt.Appendf(dst, `\u%04x`, c)
		}
	}
	return append(append(dst, text[start:]...), '"')
}
