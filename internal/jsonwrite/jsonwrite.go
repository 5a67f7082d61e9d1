// Package jsonwrite writes JSON without reflection.
package jsonwrite

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"
	"unicode/utf8"
)

// AppendString appends text as a JSON string. Invalid UTF-8, which a file's name may contain,
// becomes U+FFFD.
func AppendString(dst []byte, text string) []byte {
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\ufffd")
	}
	return AppendQuoted(dst, text)
}

// AppendList appends an array of strings.
func AppendList(dst []byte, items []string) []byte {
	dst = append(dst, '[')
	for i, item := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = AppendString(dst, item)
	}
	return append(dst, ']')
}

// AppendTime appends a string with a time in RFC 3339, in UTC and with milliseconds.
func AppendTime(dst []byte, t time.Time) []byte {
	dst = t.UTC().AppendFormat(append(dst, '"'), time.RFC3339) // this layout is much faster than any other
	ms := t.Nanosecond() / 1e6
	return append(dst[:len(dst)-len("Z")], '.', byte('0'+ms/100), byte('0'+ms/10%10), byte('0'+ms%10), 'Z', '"')
}

// AppendCompact appends value, which must be valid JSON, without the white space between its
// tokens.
func AppendCompact(dst []byte, value string) []byte {
	buf := bytes.NewBuffer(dst)
	_ = json.Compact(buf, []byte(value)) // it is valid
	return buf.Bytes()
}
