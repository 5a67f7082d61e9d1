package mask

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/cstream/cstream/decode/scan"
)

// LearnJSON is Learn for every string of a valid JSON value, and for its own fields.
func (m *Masker) LearnJSON(value []byte) {
	var last scan.Quoted
	lastEnd := 0
	for offset, q := range jsonStrings(value) {
		between := value[lastEnd : offset-1]
		if string(bytes.TrimSpace(between)) == ":" && isCredentialName(asString(last)) {
			m.learnField(asString(last), q.String())
		}
		last, lastEnd = q, offset+len(q)+1
		m.learnString(q)
	}
}

// learnString unescapes only the lines that may teach something.
func (m *Masker) learnString(rest scan.Quoted) {
	if !mayTeach(asString(rest)) {
		return
	}
	for len(rest) > 0 {
		line, after := rest.CutLine()
		if mayTeach(asString(line)) {
			m.Learn(line.String())
		}
		rest = after
	}
}

// mayTeach looks at the inside of a JSON string without unescaping it. It must be
// true if Learn would find a secret in the unescaped text.
func mayTeach(escaped string) bool {
	return hasSecretNameBefore(escaped, "=") || hasSecretNameBefore(escaped, ":") || hasEscapedNameByte(escaped)
}

func hasSecretNameBefore(escaped, sign string) bool {
	for {
		left, right, found := strings.Cut(escaped, sign)
		if !found {
			return false
		}
		escaped = right
		if sign == ":" {
			left = strings.TrimRight(left, `\"'`)
		} else {
			left = trimEscapedBlanks(left)
		}
		// The name may have taken in the end of an escape, such as the n of \n.
		name := lastFieldName(left)
		followsBackslash := name != "" && strings.HasSuffix(left[:len(left)-len(name)], `\`)
		if isSecretName(name) || followsBackslash && (name[0] == 'u' || isSecretName(name[1:])) {
			return true
		}
	}
}

func trimEscapedBlanks(escaped string) string {
	escaped = blank.trimRight(escaped)
	for strings.HasSuffix(escaped, `\t`) {
		escaped = blank.trimRight(strings.TrimSuffix(escaped, `\t`))
	}
	return escaped
}

// hasEscapedNameByte reports whether a byte of NAME= or "name": may be written as
// \u00XX. Some encoders write = and quotes in this way.
func hasEscapedNameByte(escaped string) bool {
	for {
		before, rest, found := strings.Cut(escaped, "00") // backslashes are far more common
		if !found || len(rest) < 2 {
			return false
		}
		escaped = rest
		if !strings.HasSuffix(before, `\u`) {
			continue
		}
		b, err := strconv.ParseUint(rest[:2], 16, 8)
		if err == nil && (b == '=' || b == ':' || (base64URL | blank | quote).has(byte(b))) {
			return true
		}
	}
}
