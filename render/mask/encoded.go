package mask

import (
	b64 "encoding/base64"
	"strings"
	"unicode/utf8"
)

// encodedSuffix ends the JSON keys under which a log stores content that is not UTF-8, as in before_base64.
const encodedSuffix = "_base64"

// maskEncoded decodes base64, masks the content and encodes it again. It returns "" if the text is
// not base64 or holds no secret.
func (m *Masker) maskEncoded(encoded string) string {
	data, err := b64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return ""
	}
	content := asString(data)
	spans, mark := m.findInBytes(content)
	if len(spans) == 0 {
		return ""
	}
	return b64.StdEncoding.EncodeToString(asBytes(replace(content, spans, func(string) string { return mark })))
}

// findInBytes is like find, but for a file's raw content. The content may be UTF-16 with a byte order
// mark, or in any encoding that extends ASCII. mark is *** in the file's encoding.
func (m *Masker) findInBytes(content string) (spans []span, mark string) {
	width, low, mark := 1, 0, stars // low is the offset of a character's low byte
	switch {
	case strings.HasPrefix(content, "\xff\xfe"):
		width, mark = 2, "*\x00*\x00*\x00"
	case strings.HasPrefix(content, "\xfe\xff"):
		width, low, mark = 2, 1, "\x00*\x00*\x00*"
	}
	// The rules read a copy with one byte for each character. Characters outside ASCII all become a
	// byte that may be part of a value.
	const other = 0xC0
	narrow := make([]byte, len(content)/width)
	for i := range narrow {
		narrow[i] = content[i*width+low]
		if narrow[i] >= utf8.RuneSelf || width == 2 && content[i*width+1-low] != 0 {
			narrow[i] = other
		}
	}
	for _, secret := range m.find(asString(narrow)) {
		spans = append(spans, span{secret.start * width, secret.end * width})
	}
	if width == 1 { // a known value may hold characters that the copy has lost
		spans = merge(append(spans, m.find(content)...))
	}
	return spans, mark
}
