package mask

import (
	"strings"

	"github.com/cstream/cstream/internal/rawjson"
)

// Learn remembers the values that text names as secrets.
func (m *Masker) Learn(text string) { m.rememberAll(namedValues(text, false)) }

// learnJSON is Learn for a valid JSON value.
func (m *Masker) learnJSON(json []byte) { m.rememberAll(namedValues(asString(json), true)) }

// namedValues returns the values that text names as secrets and that should be remembered. If
// isJSON is set, text must be valid JSON.
func namedValues(text string, isJSON bool) []string {
	var w *jsonWindow // most texts need none
	x := ruleIndex()
	for at := range x.namingStarts.Places(asBytes(text)) {
		if at+4 <= len(text) && !x.starts.has(text[at:]) {
			continue
		}
		rules := x.namingRules[text[at]|0x20]
		for i := range rules {
			if !rules[i].mayApply(text[at:]) {
				continue
			}
			if w == nil {
				w = &jsonWindow{scanner: scanner{index: x, text: text}}
			}
			if isJSON {
				w.try(&rules[i], text, at)
			} else {
				rules[i].try(&w.scanner, at)
			}
		}
	}
	if w == nil {
		return nil
	}
	return w.learned
}

// A jsonWindow unescapes and scans only the part of a JSON text around a position. This avoids
// unescaping whole files, of which the rules read little.
type jsonWindow struct {
	scanner
	buf     [256]byte
	longEnd int // the JSON is inside a long value up to here at least
}

// try runs a rule at a position in json. It widens the window until the rule needs no more input.
func (w *jsonWindow) try(r *rule, json string, at int) {
	if at < w.longEnd || escapeStart(json, at) < at {
		return
	}
	from := escapeStart(json, max(0, at-maxLookBack))
	before := rawjson.Quoted(asBytes(json[from:at])).Append(w.buf[:0])
	for size := 96; ; size *= 8 {
		to := escapeStart(json, min(at+size, len(json)))
		text := asString(rawjson.Quoted(asBytes(json[at:to])).Append(before))
		w.text, w.isOpen, w.resumeAt, w.longValue, w.spans = text, to < len(json), len(text), span{}, w.spans[:0]
		r.try(&w.scanner, len(before))
		w.endRule(0)
		if w.resumeAt == len(text) { // the rule did not need more input
			w.longEnd = from + w.longValue.end
			return
		}
	}
}

// escapeStart returns the start of the JSON escape that contains the position at. Outside an escape
// it returns at.
func escapeStart(json string, at int) int {
	for i := at - 1; i >= max(0, at-len(`\u000`)); i-- {
		if json[i] != '\\' {
			continue
		}
		if inARow := i + 1 - len(strings.TrimRight(json[:i], `\`)); inARow%2 == 1 && (i == at-1 || json[i+1] == 'u') {
			return i
		}
		break
	}
	return at
}

// mayApply reports whether text begins with the rule's start. For a name, the word must also end
// there: "author" does not match "auth".
func (r *rule) mayApply(text string) bool {
	size := len(r.start)
	if len(text) <= size || r.isName && lower.has(text[size]) {
		return false
	}
	for i := range size {
		if !isFolded(text[i], r.start[i]) {
			return false
		}
	}
	return true
}
