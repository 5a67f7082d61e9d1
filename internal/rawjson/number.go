package rawjson

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
)

// Int returns the value if it is a whole number that an int64 holds exactly,
// however it is spelled: 12, 12.0 and 1.2e1 are all whole.
func (v Value) Int() (n int64, ok bool) {
	if v.first != '-' && !isDigit(v.first) {
		return 0, false
	}
	number := v.JSON()
	if n, size := Digits(number); size > 0 {
		return n, true
	}
	if !bytes.ContainsAny(number, ".eE") {
		n, err := strconv.ParseInt(string(number), 10, 64)
		if err != nil {
			return 0, false
		}
		return n, true
	}
	f, err := strconv.ParseFloat(string(number), 64)
	if err != nil || f != math.Trunc(f) || math.Abs(f) >= 1<<53 {
		return 0, false
	}
	return int64(f), true
}

// Digits returns the number that b starts with, and its size in bytes. The size is 0 unless
// that number is a valid JSON number of at most 18 digits, with no sign, fraction or exponent.
func Digits(b []byte) (n int64, size int) {
	if first, ok := EightDigits(b); ok { // most numbers in a stream are timestamps, which have 13 digits
		n, size = first, 8
	}
	for ; size < len(b) && isDigit(b[size]); size++ {
		n = n*10 + int64(b[size]-'0')
	}
	goesOn := size < len(b) && (b[size] == '.' || b[size]|0x20 == 'e')
	if goesOn || size > 18 || size > 1 && b[0] == '0' {
		return 0, 0
	}
	return n, size
}

// EightDigits returns the number in the first eight bytes of b, if they are all digits.
func EightDigits(b []byte) (n int64, ok bool) {
	const ones = 0x0101010101010101
	if len(b) < 8 {
		return 0, false
	}
	w := binary.LittleEndian.Uint64(b) ^ ones*'0'
	ok = (w|(w+ones*6))&(ones*0xf0) == 0
	w = (w*10 + w>>8) & 0x00ff00ff00ff00ff   // combine the digits into two-digit numbers
	w = (w*100 + w>>16) & 0x0000ffff0000ffff // then into four-digit numbers
	return int64(uint32(w*10_000 + w>>32)), ok
}

func isDigit(c byte) bool { return c-'0' < 10 }
