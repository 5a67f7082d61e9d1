package mask

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/cstream/cstream/internal/rawjson"
)

// LearnJSON is Learn for every string of a valid JSON value, and for its own fields.
func (m *Masker) LearnJSON(value []byte) {
	var last rawjson.Quoted
	lastEnd := 0
	for offset, q := range jsonStrings(value) {
		between := value[lastEnd : offset-1]
		if string(bytes.TrimSpace(between)) == ":" && isCredentialName(asString(last)) {
			m.learnCredential(q.String())
		}
		last, lastEnd = q, offset+len(q)+1
		m.learnString(q)
	}
}

// learnString unescapes only the lines that may teach something.
func (m *Masker) learnString(rest rawjson.Quoted) {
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
	return hasSecretNameBefore(escaped, '=') || hasSecretNameBefore(escaped, ':') || hasEscapedNameByte(escaped)
}

func hasSecretNameBefore(escaped string, sign byte) bool {
	for {
		i := strings.IndexByte(escaped, sign)
		if i < 0 {
			return false
		}
		if mayEndInSecretName(trimGap(escaped[:i])) {
			return true
		}
		escaped = escaped[i+1:]
	}
}

// trimGap removes the blanks and quotes, escaped or not, that may follow a name.
func trimGap(escaped string) string {
	for {
		escaped = (blank | quote).trimRight(escaped)
		switch {
		case strings.HasSuffix(escaped, `\`):
			escaped = escaped[:len(escaped)-1]
		case strings.HasSuffix(escaped, `\t`):
			escaped = escaped[:len(escaped)-2]
		default:
			return escaped
		}
	}
}

// mayEndInSecretName is a quick test of the name that text ends with. It looks for
// three letters of key, token, secret, password or credentials, in any case.
func mayEndInSecretName(text string) bool {
	var window uint32
	for i := len(text) - 1; i >= 0 && base64URL.has(text[i]); i-- {
		window = window>>8 | uint32(text[i]|0x20)<<16
		switch window {
		case 'k'<<16 | 'e'<<8 | 'y', 't'<<16 | 'o'<<8 | 'k', 'e'<<16 | 'c'<<8 | 'r', 's'<<16 | 's'<<8 | 'w', 'e'<<16 | 'd'<<8 | 'e':
			return true
		}
	}
	return false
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
