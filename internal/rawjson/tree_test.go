package rawjson_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/cstream/cstream/decode/scan"

	"github.com/cstream/cstream/bench/gen"
	"github.com/cstream/cstream/internal/rawjson"
)

func Example() {
	var tree rawjson.Tree
	v := tree.Parse([]byte(`{"skipped": [1, {"deep": true}], "name": "caf\u00e9"}`))
	fmt.Println(v.Get("name").String(), v.Get("absent").Get("deep").Present())
	// Output: café false
}

// treeTokens lists a value's parts in the form that encoding/json gives them.
func treeTokens(v rawjson.Value, list []json.Token) []json.Token {
	switch {
	case v.IsObject():
		list = append(list, json.Delim('{'))
		for key, member := range v.Members() {
			list = treeTokens(member, append(list, string(key)))
		}
		return append(list, json.Delim('}'))
	case v.IsArray():
		list = append(list, json.Delim('['))
		for element := range v.Elements() {
			list = treeTokens(element, list)
		}
		return append(list, json.Delim(']'))
	case v.IsString():
		return append(list, string(v.Text()))
	case v.IsTrue(), v.IsFalse():
		return append(list, v.IsTrue())
	case v.IsNull():
		return append(list, nil)
	}
	return append(list, json.Number(v.JSON()))
}

func jsonTokens(data []byte) (list []json.Token) {
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	for token, err := d.Token(); err == nil; token, err = d.Token() {
		list = append(list, token)
	}
	return list
}

func TestLongArraysAndLargeObjectsAreReadBack(t *testing.T) {
	var members strings.Builder
	for n := range 70_000 {
		fmt.Fprintf(&members, `"k%d":%[1]d,`, n)
	}
	for _, large := range []string{
		`"a":[` + strings.Repeat(`{"n":[1, 2]} , `, 9000) + `[3]],`,
		`"a":[[[` + strings.Repeat(`"\n",`, 9000) + `{"d":1}],0]],`,
		`"a":{"b":{"c":[{"d":[1]},2]}},`,
		members.String(),
	} {
		text := []byte(`{"c":1,` + large + `"b":[ ],"c":[4],"d":{"e":6}}`)
		root := new(rawjson.Tree).Parse(text)
		if got := string(root.Get("d").Get("e").JSON()) + string(root.Get("c").JSON()); got != "6[4]" || root.Get("a").Get("n").Present() {
			t.Errorf("%.20s: got %s", large, got)
		}
		if !reflect.DeepEqual(treeTokens(root, nil), jsonTokens(text)) {
			t.Errorf("%.20s: the tree differs from encoding/json", large)
		}
	}
	if new(rawjson.Tree).Parse([]byte(`{"a":[` + strings.Repeat("1,", 9000) + `fals,1]}`)).Present() {
		t.Error("a fault among elements that are not indexed was missed")
	}
}

func TestNothingOfAnEarlierTextIsFound(t *testing.T) {
	var tree rawjson.Tree
	tree.Parse([]byte(`{"xx":0,"a":1}`))
	// The array's element reuses the node of the earlier text's member "a", and this text has an "a"
	// at the offset of that old key. Get must not mistake the element for a member.
	if v := tree.Parse([]byte(`{"yy":[ "a"],"b":3}`)).Get("a"); v.Present() {
		t.Errorf("got %s", v.JSON())
	}
}

const everyToken = `{"a":[0,10,-1,2.5e3,true,false,null,"","\n\u00e9",[],{},[[1],{"b":7}]],"cc":{"d":{"e":0}},"f":12,"g":"h","i":[[[{"j":"k","l":[-1,{}]},2]]]}`

func TestEveryChangeToEveryToken(t *testing.T) {
	for place := range len(everyToken) {
		before, after := everyToken[:place], everyToken[place:]
		agreesWithEncodingJSON(t, []byte(before))
		agreesWithEncodingJSON(t, []byte(before+after[1:]))
		for c := range byte(128) {
			agreesWithEncodingJSON(t, []byte(before+string(c)+after))
			agreesWithEncodingJSON(t, []byte(before+string(c)+after[1:]))
		}
	}
}

func TestKeysAndStringsOfEverySize(t *testing.T) {
	for size := range 140 {
		for _, end := range []string{`\b\f\r\t\/`, `\a`, ``, `\"`, `\\`, `\u0041`, `\`, "\t"} {
			text := `"` + strings.Repeat("x", size) + end + `"`
			agreesWithEncodingJSON(t, []byte(`{`+text+`:`+text+`,"a":[`+text+`]}`))
		}
	}
}

func FuzzAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		``, `{}`, `[]`, ` {"a" : [1, -0.5e+3, true, false, null]} `, `{"a":1,}`, `[1,]`, `{"a"}`, `{"a":1,"b":{"a":2},"a":3,"\u0062":4}`, `{1:2}`, `[1 2]`, `[}`,
		`01`, `-`, `1.`, `1e`, `.5`, `1790000000000`, `12345678901234567890`, `00000000`, `nul`, `truex`, "\x00", `1 2`,
		`"\ud83c\udf31"`, `"\ud83c"`, `"\udf31\ud83c\u0041"`, `"\u12"`, `"\u12g4"`, `"\x"`, `"\`, "\"a\tb\"", "\"\xff\"", `{"\u0061":"\/"}`,
		`"` + strings.Repeat(`a long line\n\t\"quoted\" \\ é `, 12) + `"`,
		`"` + strings.Repeat(`\\`, 99) + `"`, `"` + strings.Repeat("x", 103) + `\q` + strings.Repeat("x", 99) + `"`,
	} {
		for n := range uint64(20) {
			f.Add(gen.Mangle([]byte(seed), n))
		}
	}
	f.Fuzz(agreesWithEncodingJSON)
}

func agreesWithEncodingJSON(t *testing.T, data []byte) {
	var tree rawjson.Tree
	tree.Parse([]byte(everyToken)) // an earlier parse must not affect the next
	tree.Load(data)
	line, _, _ := bytes.Cut(data, []byte{'\n'})
	if v, next := tree.ParseLine(0); v.Present() != json.Valid(line) || v.Present() && next != min(len(line)+1, len(data)) {
		t.Fatalf("%q: ParseLine: valid = %v, next %d", data, v.Present(), next)
	}
	root, valid := tree.Parse(data), json.Valid(data)
	var s scan.Scanner
	s.Reset(data)
	s.Skip()
	if skipped := s.Err() == nil && s.AtEnd(); root.Present() != valid || skipped != valid {
		t.Fatalf("%q: Parse gives %v and Skip %v, want %v", data, root.Present(), skipped, valid)
	}
	if !valid || !utf8.Valid(data) { // package decode repairs invalid UTF-8 before it scans
		return
	}
	n, whole := root.Int()
	if want := new(int64); json.Unmarshal(data, &want) == nil && want != nil && (!whole || n != *want) {
		t.Fatalf("Int = %d, %v; want %d", n, whole, *want)
	}
	if got, want := treeTokens(root, nil), jsonTokens(data); !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %q\nwant %q", got, want)
	}
	checkMembers(t, root)
}

// checkMembers checks that Get agrees with encoding/json, at every depth.
func checkMembers(t *testing.T, v rawjson.Value) {
	members := map[string]json.RawMessage{"a": nil, "cc": nil, "e": nil}
	if v.IsObject() {
		_ = json.Unmarshal(v.JSON(), &members) // it is valid
	}
	for key, want := range members {
		if got := v.Get(key).JSON(); !bytes.Equal(got, want) {
			t.Fatalf("%s: Get(%q) = %s, want %s", v.JSON(), key, got, want)
		}
		if want != nil {
			checkMembers(t, v.Get(key))
		}
	}
	for element := range v.Elements() {
		checkMembers(t, element)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for text, want := range map[string]error{
		`{"a":1`: rawjson.ErrCutShort, `{"a":"b`: rawjson.ErrUnclosed, `"\q"`: rawjson.ErrEscape, "\"\x01\"": rawjson.ErrControl,
		`{"a":1,,}`: rawjson.ErrSyntax, nested(rawjson.MaxDepth): nil, nested(rawjson.MaxDepth + 1): rawjson.ErrTooDeep,
	} {
		var s scan.Scanner
		s.Reset([]byte(text))
		s.Skip()
		if !errors.Is(s.Err(), want) || new(rawjson.Tree).Parse([]byte(text)).Present() != (want == nil) {
			t.Errorf("%.20q: got %v, want %v", text, s.Err(), want)
		}
	}
}

func TestIntTakesWholeNumbersHoweverSpelled(t *testing.T) {
	for text, want := range map[string]string{
		`12`: "12 true", `12.0`: "12 true", `1.2e1`: "12 true", `-3`: "-3 true", `9007199254740993`: "9007199254740993 true",
		`1.5`: "0 false", `1e30`: "0 false", `9223372036854775808`: "0 false", `"12"`: "0 false", `null`: "0 false",
	} {
		if got := fmt.Sprint(new(rawjson.Tree).Parse([]byte(text)).Int()); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestCutLineSeesOnlyRealNewlines(t *testing.T) {
	for text, want := range map[string]string{`a\nb\nc`: `a|b\nc`, `a\\nb`: `a\\nb|`, `a\u000Ab`: `a|b`, `\\\n`: `\\|`} {
		line, rest := rawjson.Quoted(text).CutLine()
		if got := string(line) + "|" + string(rest); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestHalves(t *testing.T) {
	for text, want := range map[string][2]uint16{
		`a\ud83c`: {0, 0xd83c}, `\udf31a`: {0xdf31, 0}, `\udf31\ud83c`: {0xdf31, 0xd83c}, `\ud83c\udf31`: {}, `\\ud83c`: {},
	} {
		if low, high := rawjson.Quoted(text).Halves(); [2]uint16{low, high} != want {
			t.Errorf("%s: got %x %x, want %x", text, low, high, want)
		}
	}
}
