package mask

import (
	"bytes"
	"cmp"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/cstream/cstream/internal/rawjson"
)

// JSON masks the strings of a valid JSON value. Each string is masked as String would mask its
// unescaped text. A string whose key names a secret is masked whole. The value of a key that ends
// in _base64 is decoded, masked and encoded again.
//
// All other bytes are kept, including the escapes around a secret. The strings that give an event
// its structure, such as its type and its IDs, are kept too. If there are no secrets, JSON returns
// its argument without a copy.
func (m *Masker) JSON(json []byte) []byte {
	var spans, checksums []span
	var unescaped []byte
	reencoded := map[string]string{} // the masked form of each base64 string that holds a secret
	var key, lastName string         // lastName is the previous string value, as in {"name": "DB_PASSWORD", "value": "…"}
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
		case !isKey && (m.learnIfSecret(key, text) || key == "value" && m.learnIfSecret(lastName, text)):
			found = []span{{0, len(text)}}
		default:
			if !isKey && strings.HasSuffix(key, encodedSuffix) {
				if masked := m.maskEncoded(text); masked != "" {
					reencoded[asString(q)], found = masked, []span{{0, len(text)}}
					break
				}
			}
			found = m.find(text)
		}
		inText, inQuoted := 0, 0 // the same position, in text and in q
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
	return []byte(replace(asString(json), merge(append(spans, checksums...)), func(secret string) string { return cmp.Or(reencoded[secret], stars) }))
}

// checksumKey is a key in the log line that cstream writes about a changed file. If anything in
// that line is masked, the checksum is masked too, because it could be used to test guesses at the
// secret.
const checksumKey = "content_checksum"

// These keys say what an event is and link it to other events, so their values are kept.
const (
	kindKeys wordSet = "type subtype role status"
	idKeys   wordSet = "session_id thread_id request_id call_id model_call_id toolCallId tool_use_id parent_tool_use_id task_id uuid"
)

// learnIfSecret reports whether text is a secret, given that it is the value of name. If so, it
// remembers the secret, unless the secret is a plain word.
func (m *Masker) learnIfSecret(name, text string) bool {
	if !isSecretValue(name, text) {
		return false
	}
	if !isPlainWord(text) {
		m.rememberAll([]string{text})
	}
	return true
}

// jsonStrings yields the offset and the content of each string in a valid JSON value.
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
