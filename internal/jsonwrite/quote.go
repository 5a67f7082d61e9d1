package jsonwrite

import (
	"fmt"
	"strings"
)

// AppendQuoted appends text, which must be valid UTF-8, as a JSON string.
func AppendQuoted[T string | []byte](dst []byte, text T) []byte {
	dst = append(dst, '"')
	for {
		plain := plainSize(text)
		if dst = append(dst, text[:plain]...); plain == len(text) {
			return append(dst, '"')
		}
		if n := strings.IndexByte("\n\"\\\t\r", text[plain]); n >= 0 {
			dst = append(dst, '\\', `n"\tr`[n])
		} else {
			dst = fmt.Appendf(dst, `\u%04x`, text[plain])
		}
		text = text[plain+1:]
	}
}

// plainSize returns how many bytes at the start of text need no escape.
func plainSize[T string | []byte](text T) (i int) {
	const ones = 0x0101010101010101
	for ; i+8 <= len(text); i += 8 {
		b := text[i : i+8]
		w := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 | uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		// Test eight bytes at once. Flipping bit 1 moves the quote to 0x20, next to the
		// control characters. The first subtraction then borrows only if there is a quote or a
		// control character, and the second only if there is a backslash.
		if (((w^ones*0x02)-ones*0x21)|((w^ones*'\\')-ones))&^w&(ones*0x80) != 0 {
			break
		}
	}
	for i < len(text) && text[i] >= ' ' && text[i] != '"' && text[i] != '\\' {
		i++
	}
	return i
}
