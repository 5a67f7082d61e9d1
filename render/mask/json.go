package mask

import (
	"bytes"
	"iter"
	"unicode/utf8"

	"github.com/cstream/cstream/internal/rawjson"
)

// JSON masks every string of a valid JSON value, as String would mask its unescaped text,
// and those that its keys name as secrets. All other bytes are kept, even the escapes around
// a secret, and so is what gives an event its structure. If there are no secrets it returns
// value itself.
func (m *Masker) JSON(json []byte) []byte {
	var spans, checksums []span
	var unescaped []byte
	var key, lastName string // lastName is as in {"name": "DB_PASSWORD", "value": "…"}
	for offset, q := range jsonStrings(json) {
		text := asString(q)
		if bytes.IndexByte(q, '\\') >= 0 {
			unescaped = q.Append(unescaped[:0])
			text = asString(unescaped)
		}
		isKey := bytes.HasPrefix(bytes.TrimLeft(json[offset+len(q)+1:], " \t\r\n"), []byte(":"))
		if !isKey && !bytes.HasSuffix(bytes.TrimRight(json[:offset-1], " \t\r\n"), []byte(":")) {
			key = ""
		}
		var found []span
		switch {
		case !isKey && key == checksumKey:
			checksums = append(checksums, span{offset, offset + len(q)})
		case (isKey || kindKeys.has(key)) && isWords(text), !isKey && idKeys.has(key):
		case !isKey && (m.isNamed(key, text) || key == "value" && m.isNamed(lastName, text)):
			found = []span{{0, len(text)}}
		default:
			found = m.find(text)
		}
		inText, inQuoted := 0, 0 // the same place, with and without escapes
		for _, secret := range found {
			start := inQuoted + escapedSize(q[inQuoted:], secret.start-inText)
			inQuoted = start + escapedSize(q[start:], secret.end-secret.start)
			inText = secret.end
			spans = append(spans, span{offset + start, offset + inQuoted})
		}
		if isKey {
			key = asString(q)
		} else {
			lastName = asString(q[:min(len(q), maxLookBack)])
		}
	}
	if len(spans) == 0 {
		return json
	}
	return []byte(replace(asString(json), merge(append(spans, checksums...)), func(string) string { return stars }))
}

// checksumKey is in cstream's line about a changed file. If anything in that line is masked, so
// is the checksum, against which guesses at the secret could be tested.
const checksumKey = "content_checksum"

// These keys say what an event is, and join it to others.
const (
	kindKeys wordSet = "type subtype role status"
	idKeys   wordSet = "session_id thread_id request_id call_id model_call_id toolCallId tool_use_id parent_tool_use_id task_id uuid"
)

// isNamed reports whether text is the secret that name says it is, and then remembers it.
func (m *Masker) isNamed(name, text string) bool {
	if !isSecretOf(name, text) {
		return false
	}
	if !isPlainWord(text) {
		m.rememberAll([]string{text})
	}
	return true
}

// jsonStrings yields each string of a valid JSON value, after its offset.
func jsonStrings(value []byte) iter.Seq2[int, rawjson.Quoted] {
	return func(yield func(int, rawjson.Quoted) bool) {
		var text rawjson.Text
		text.Load(value)
		for end := 0; ; {
			quote := bytes.IndexByte(value[end:], '"')
			if quote < 0 {
				return
			}
			start := end + quote
			if end = text.SkipString(start); end > len(value) || !yield(start+1, value[start+1:end-1]) {
				return
			}
		}
	}
}

// escapedSize returns how many bytes at the start of q stand for n bytes of
// text. It never cuts an escape in two.
func escapedSize(q rawjson.Quoted, n int) (size int) {
	for n > 0 && size < len(q) {
		switch rest := q[size:]; {
		case rest[0] != '\\':
			size, n = size+1, n-1
		case rest[1] != 'u':
			size, n = size+2, n-1
		case isSurrogatePair(rest):
			size, n = size+12, n-utf8.UTFMax
		default:
			size, n = size+6, n-len(rest[:6].String())
		}
	}
	return size
}

// isSurrogatePair reports whether q starts with two escapes for one character.
func isSurrogatePair(q rawjson.Quoted) bool {
	_, high := q[:6].Halves()
	low, _ := q[6:].Halves()
	return high != 0 && low != 0
}
