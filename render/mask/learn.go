package mask

import (
	"strings"

	"github.com/cstream/cstream/internal/rawjson"
)

// Learn remembers the values that text names as secrets.
func (m *Masker) Learn(text string) { m.rememberAll(namedIn(text, false)) }

// learnJSON is Learn for a valid JSON value.
func (m *Masker) learnJSON(json []byte) { m.rememberAll(namedIn(asString(json), true)) }

// namedIn returns the values to remember of a text, or of valid JSON.
func namedIn(text string, isJSON bool) []string {
	var w *window // most texts need none
	x := rules()
	for at := range x.teaches.Places(asBytes(text)) {
		teachers := x.teachers[text[at]|0x20]
		for i := range teachers {
			if !teachers[i].mayApply(text[at:]) {
				continue
			}
			if w == nil {
				w = &window{scanner: scanner{index: x, text: text}}
			}
			if isJSON {
				w.try(&teachers[i], text, at)
			} else {
				teachers[i].try(&w.scanner, at)
			}
		}
	}
	if w == nil {
		return nil
	}
	return w.values
}

// A window scans the part of some JSON around a place, unescaped. That spares unescaping
// whole files, of which the rules read little.
type window struct {
	scanner
	room    [256]byte
	longEnd int // the JSON is inside a long value up to here at least
}

func (w *window) try(r *rule, json string, at int) {
	if at < w.longEnd || escapeStart(json, at) < at {
		return
	}
	from := escapeStart(json, max(0, at-maxLookBack))
	before := rawjson.Quoted(asBytes(json[from:at])).Append(w.room[:0])
	for size := 96; ; size *= 8 {
		to := escapeStart(json, min(at+size, len(json)))
		text := asString(rawjson.Quoted(asBytes(json[at:to])).Append(before))
		w.text, w.isOpen, w.resume, w.long, w.spans = text, to < len(json), len(text), span{}, w.spans[:0]
		r.try(&w.scanner, len(before))
		if w.settle(0); w.resume == len(text) { // it has not wanted more
			w.longEnd = from + w.long.end
			return
		}
	}
}

// escapeStart returns the start of the escape that a place in JSON is inside, or else that place.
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

// mayApply reports whether a text has the rule's start, and if that is a name, not as author has auth.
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
