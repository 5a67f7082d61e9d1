package mask

import (
	"strings"

	"github.com/cstream/cstream/internal/rawjson"
)

// Learn remembers the values that text names as secrets.
func (m *Masker) Learn(text string) { m.rememberAll(namedIn(text, false)) }

// learnJSON is Learn for a valid JSON value.
func (m *Masker) learnJSON(json []byte) { m.rememberAll(namedIn(asString(json), true)) }

// NamesNoSecret reports whether a Masker has nothing to learn from a valid JSON value. As the
// field of that name in a decode.Decoder, it spreads the search over the decoder's workers.
func NamesNoSecret(json []byte) bool { return len(namedIn(asString(json), true)) == 0 }

// namedIn returns the values to remember of a text, or of JSON as it is escaped.
func namedIn(text string, isEscaped bool) []string {
	var s *scanner // most texts need none
	x := rules()
	for at := range x.teaches.Places(asBytes(text)) {
		teachers := x.teachers[text[at]|0x20]
		for i := range teachers {
			r := &teachers[i]
			if !hasFoldedPrefix(text[at:], r.start) {
				continue
			}
			if isEscaped && hasRareEscape(text[at:min(at+maxGap, len(text))]) {
				return namedIn(rawjson.Quoted(text).String(), false)
			}
			if s == nil {
				s = &scanner{index: x, text: text, isEscaped: isEscaped}
			}
			r.try(s, at)
		}
	}
	if s == nil {
		return nil
	}
	return s.values
}

func hasFoldedPrefix(text, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := len(prefix) - 1; i >= 0; i-- { // words that start alike end differently
		if !isFolded(text[i], prefix[i]) {
			return false
		}
	}
	return true
}

// hasRareEscape reports whether JSON writes a sign in a way that the rules cannot read, as some
// encoders do. They can read \n, \t and \".
func hasRareEscape(json string) bool {
	for {
		i := strings.IndexByte(json, '\\')
		if json = json[i+1:]; i < 0 || strings.HasPrefix(json, "/") || strings.HasPrefix(json, "u00") {
			return i >= 0
		}
	}
}
