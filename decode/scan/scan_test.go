package scan_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/cstream/cstream/bench"
	"github.com/cstream/cstream/decode/scan"
)

func Example() {
	var s scan.Scanner
	s.Reset([]byte(`{"skipped": [1, {"deep": true}], "name": "caf\u00e9"}`))
	for key := range s.Object() {
		if string(key) == "name" {
			fmt.Printf("%s\n", s.Text())
		} else {
			s.Skip()
		}
	}
	fmt.Println(s.Err())
	// Output:
	// café
	// <nil>
}

// tokens lists the next value's parts in the form that encoding/json gives them.
func tokens(s *scan.Scanner, list []json.Token) []json.Token {
	switch s.Peek() {
	case '{':
		list = append(list, json.Delim('{'))
		for key := range s.Object() {
			list = tokens(s, append(list, string(key)))
		}
		return append(list, json.Delim('}'))
	case '[':
		list = append(list, json.Delim('['))
		for range s.Array() {
			list = tokens(s, list)
		}
		return append(list, json.Delim(']'))
	case '"':
		return append(list, string(s.Text()))
	case 't', 'f':
		return append(list, s.True())
	}
	if raw := s.Raw(); raw != nil {
		return append(list, json.Number(raw))
	}
	return append(list, nil)
}

func FuzzAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		``, `{}`, `[]`, ` {"a" : [1, -0.5e+3, true, false, null]} `, `{"a":1,}`, `[1,]`, `{"a"}`, `{1:2}`, `[1 2]`, `[}`,
		`01`, `-`, `1.`, `1e`, `.5`, `1790000000000`, `12345678901234567890`, `00000000`, `nul`, `truex`, "\x00", `1 2`,
		`"\ud83c\udf31"`, `"\ud83c"`, `"\udf31\ud83c\u0041"`, `"\u12"`, `"\u12g4"`, `"\x"`, `"\`, "\"a\tb\"", "\"\xff\"", `{"\u0061":"\/"}`,
		`"` + strings.Repeat(`a long line\n\t\"quoted\" \\ é `, 12) + `"`,
		`"` + strings.Repeat(`\\`, 99) + `"`, `"` + strings.Repeat("x", 103) + `\q` + strings.Repeat("x", 99) + `"`,
	} {
		for n := range uint64(20) {
			f.Add(bench.Mangle([]byte(seed), n))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var s scan.Scanner
		valid := json.Valid(data)
		if got := s.Within(data, s.Skip); got != valid {
			t.Fatalf("Skip: valid = %v, want %v", got, valid)
		}
		var n int64
		var whole bool
		if got := s.Within(data, func() { n, whole = s.Int() }); got != valid {
			t.Fatalf("Int: valid = %v, want %v", got, valid)
		}
		if want := new(int64); json.Unmarshal(data, &want) == nil && want != nil && (!whole || n != *want) {
			t.Fatalf("Int = %d, %v; want %d", n, whole, *want)
		}
		var got, want []json.Token
		if ok := s.Within(data, func() { got = tokens(&s, nil) }); ok != valid {
			t.Fatalf("reading: valid = %v, want %v", ok, valid)
		}
		if !valid || !utf8.Valid(data) { // package decode mends bad UTF-8 before it scans
			return
		}
		d := json.NewDecoder(bytes.NewReader(data))
		d.UseNumber()
		for token, err := d.Token(); err == nil; token, err = d.Token() {
			want = append(want, token)
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got  %q\nwant %q", got, want)
		}
	})
}

func TestFaultsAreNamed(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for text, want := range map[string]error{
		`{"a":1`: scan.ErrCutShort, `{"a":"b`: scan.ErrUnclosed, `"\q"`: scan.ErrEscape, "\"\x01\"": scan.ErrControl,
		`{"a":1,,}`: scan.ErrSyntax, nested(scan.MaxDepth): nil, nested(scan.MaxDepth + 1): scan.ErrTooDeep,
	} {
		var s scan.Scanner
		s.Reset([]byte(text))
		if s.Skip(); !errors.Is(s.Err(), want) {
			t.Errorf("%.20q: got %v, want %v", text, s.Err(), want)
		}
	}
}

func TestIntTakesWholeNumbersHoweverSpelled(t *testing.T) {
	for text, want := range map[string]string{
		`12`: "12 true", `12.0`: "12 true", `1.2e1`: "12 true", `-3`: "-3 true", `9007199254740993`: "9007199254740993 true",
		`1.5`: "0 false", `1e30`: "0 false", `9223372036854775808`: "0 false", `"12"`: "0 false", `null`: "0 false",
	} {
		var s scan.Scanner
		s.Reset([]byte(text))
		if got := fmt.Sprint(s.Int()); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestCutLineSeesOnlyRealNewlines(t *testing.T) {
	for text, want := range map[string]string{`a\nb\nc`: `a|b\nc`, `a\\nb`: `a\\nb|`, `a\u000Ab`: `a|b`, `\\\n`: `\\|`} {
		line, rest := scan.Quoted(text).CutLine()
		if got := string(line) + "|" + string(rest); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestHalves(t *testing.T) {
	for text, want := range map[string][2]uint16{
		`a\ud83c`: {0, 0xd83c}, `\udf31a`: {0xdf31, 0}, `\udf31\ud83c`: {0xdf31, 0xd83c}, `\ud83c\udf31`: {}, `\\ud83c`: {},
	} {
		if low, high := scan.Quoted(text).Halves(); [2]uint16{low, high} != want {
			t.Errorf("%s: got %x %x, want %x", text, low, high, want)
		}
	}
}
