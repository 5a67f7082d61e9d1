package answer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cstream/cstream/internal/rawjson"
)

// find returns the last value in text that looks like JSON, compacted. If that value is not valid
// JSON, find fails. It does not fall back on an earlier value or on a valid part, since either
// would be a different answer.
func find(text string, wantsArray bool) ([]byte, error) {
	last, isPiece := text, false
	if !json.Valid([]byte(text)) {
		last = ""
		for i := 0; i < len(text); i++ {
			if opensObject(text, i) || opensArray(text, i, wantsArray) {
				last = text[i:valueEnd(text, i)]
				isPiece = isInsideValue(text[:i], text[i+len(last):])
				i += len(last) - 1
			}
		}
	}
	if last == "" {
		return nil, errors.New("it contains no JSON")
	}
	if isPiece {
		return nil, errors.New("its last JSON value is part of a larger value that is not valid JSON")
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(last)); err != nil {
		return nil, errors.New("its last JSON value is not valid: " + err.Error())
	}
	return compact.Bytes(), checkKeys(new(rawjson.Tree).Parse(compact.Bytes()))
}

// checkKeys returns an error if any object in v has a duplicate key. Only one of the key's values would
// be validated, and a program that reads the answer might use the other.
func checkKeys(v rawjson.Value) (err error) {
	seen := map[string]bool{}
	for key, member := range v.Members() {
		if seen[string(key)] {
			return fmt.Errorf("it has the key %q twice", key)
		}
		seen[string(key)], err = true, cmp.Or(err, checkKeys(member))
	}
	for element := range v.Elements() {
		err = cmp.Or(err, checkKeys(element))
	}
	return err
}

const space = " \t\r\n"

// isInsideValue reports whether the text around a value shows that the value is only part of a larger,
// broken value. One sign is a quoted key just before the value, with a comma or a line break before the
// key. The other signs come just after the value: a closing bracket, or a comma and a quoted key.
func isInsideValue(before, after string) bool {
	const near = 200 // how many bytes to examine on each side; the limit keeps find linear
	before, after = strings.TrimRight(before[max(0, len(before)-near):], space), strings.TrimLeft(after[:min(len(after), near)], space)
	if key, found := strings.CutSuffix(before, ":"); found && strings.HasSuffix(strings.TrimRight(key, space), `"`) {
		key = strings.TrimRight(key, space)
		lead := key[:max(0, strings.LastIndexByte(key[:len(key)-1], '"'))]
		line := strings.TrimRight(lead, " \t")
		if strings.HasSuffix(line, ",") || strings.HasSuffix(line, "\n") && strings.ContainsAny(lead, ",{") {
			return true
		}
	}
	next, hasComma := strings.CutPrefix(after, ",")
	next = strings.TrimLeft(next, space)
	return next != "" && (next[0] == '}' || next[0] == ']' || hasComma && next[0] == '"' && strings.Contains(next, `":`))
}

// opensObject reports whether text[i] starts an object, rather than being a brace in prose or code.
// An object that begins with a comment, an unquoted key or the wrong kind of quote counts too.
func opensObject(text string, i int) bool {
	if text[i] != '{' {
		return false
	}
	rest := strings.TrimLeft(text[i+1:], space)
	afterKey := strings.TrimLeftFunc(rest, func(r rune) bool { return isWordByte(byte(min(r, 0x80))) || r == '\'' })
	hasQuotedKey, isEmpty := strings.HasPrefix(rest, `"`), strings.HasPrefix(rest, "}")
	hasBareKey := len(afterKey) < len(rest) && len(afterKey) > 1 && afterKey[0] == ':' && strings.IndexByte(` "'{[`, afterKey[1]) >= 0
	isEmpty = isEmpty && !strings.HasSuffix(text[:i], ") ") // as in func f() {}
	isOdd := slices.ContainsFunc([]string{"//", "/*", "# ", "“", `\"`}, func(start string) bool { return strings.HasPrefix(rest, start) })
	return hasQuotedKey || (isEmpty || hasBareKey || isOdd) && !followsCode(text, i)
}

// opensArray reports whether text[i] starts an array. isWanted says whether the schema allows an array.
// An array of objects counts even if isWanted is false, because its last element would otherwise be
// mistaken for the whole answer.
func opensArray(text string, i int, isWanted bool) bool {
	if text[i] != '[' {
		return false
	}
	rest := strings.TrimLeft(text[i+1:], space)
	switch {
	case rest == "":
		return false
	case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*"):
		return !followsCode(text, i)
	case rest[0] == '{':
		return opensObject(text, len(text)-len(rest))
	}
	isCheckBox := strings.HasPrefix(text[i:], "[ ]")
	isLiteral := strings.HasPrefix(rest, "true") || strings.HasPrefix(rest, "false") || strings.HasPrefix(rest, "null")
	return isWanted && !isCheckBox && !followsCode(text, i) && (isLiteral || strings.IndexByte(`"[]-0123456789`, rest[0]) >= 0)
}

// followsCode reports whether the bracket at text[i] continues a piece of code, as in interface{}, ${a}
// or a[0].
func followsCode(text string, i int) bool {
	return i > 0 && (isWordByte(text[i-1]) || strings.IndexByte("$()]", text[i-1]) >= 0)
}

func isWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

// valueEnd returns the offset just after the bracket that closes text[i]. If the bracket is never
// closed, valueEnd returns the end of the Markdown code block or of the text.
func valueEnd(text string, i int) int {
	depth, inString := 0, false
	for ; i < len(text); i++ {
		switch b := text[i]; {
		case b == '\n':
			inString = false
			if strings.HasPrefix(strings.TrimLeft(text[i+1:], " \t"), "```") {
				return i
			}
		case inString && b == '\\':
			i++
		case b == '"':
			inString = !inString
		case inString:
		case b == '{' || b == '[':
			depth++
		case b == '}' || b == ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}
