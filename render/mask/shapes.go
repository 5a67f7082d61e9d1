package mask

import "strings"

// token hides one of the shapes.
func (s *scanner) token(at int, prefix string, size int, c class) {
	body := at + len(prefix)
	if s.skip(body, c, size) == body+size {
		s.hideWord(at, body, c|dotted)
	}
}

// webToken hides a JSON web token, whose parts begin with {" in base64.
func (s *scanner) webToken(at int) {
	if at > 0 && (s.text[at-1] == '-' || s.text[at-1] == '_') { // it is inside base64
		return
	}
	if end := s.skip(at, base64URL, 4*maxJudged); end-at >= minLength && s.has(end, ".e") {
		s.hideWord(at, end, dotted)
	}
}

// hideWord hides from start to the end of the class that goes on at i. Dots at the end
// belong to the sentence.
func (s *scanner) hideWord(start, i int, c class) {
	if s.long.start < start && start < s.long.end {
		return
	}
	end := s.skip(i, c, len(s.text)+1)
	if end-start > maxJudged {
		s.long = span{start, end}
	}
	s.hide(start, start+len(strings.TrimRight(s.text[start:end], ".")))
}

const (
	keyBegin = "-----BEGIN "
	keyEnd   = "-----END "

	// A key's lines may come with line numbers, quotes or headers between them. The key
	// goes on while its END line or minKeyLine bytes of base64 follow within maxKeyGap bytes.
	// So one that is cut off does not hide all the rest.
	minKeyLine = 32
	maxKeyGap  = 256
)

// privateKey hides a block of PEM. A BEGIN line with nothing after it is no secret.
func (s *scanner) privateKey(at int) {
	begun := s.keyMarkerEnd(at, keyBegin)
	end, sawWord := begun, false
	for i := begun; begun > 0 && i < end+maxKeyGap && s.at(i) != 0 && !s.has(i, keyBegin); {
		if last := s.keyMarkerEnd(i, keyEnd); last > 0 {
			end = last
			break
		}
		if s.at(i) == '\\' {
			i += len(`\n`)
			continue
		}
		next := s.skip(i, base64, len(s.text)+1)
		hasLetter := letter.occursIn(s.text[i:next])
		isLastLine := hasLetter && !sawWord && end > begun && (strings.IndexByte("\x00\r\n\\\"", s.at(next)) >= 0 || s.has(next, "...") || s.has(next, "…"))
		if sawWord = sawWord || hasLetter; next-i >= minKeyLine || isLastLine {
			end, sawWord = next, next-i < minKeyLine
		}
		i = max(next, i+1)
	}
	if end > begun {
		s.hide(at, end)
	}
}

// keyMarkerEnd returns the end of the BEGIN or END line of a private key that stands at i, or 0.
func (s *scanner) keyMarkerEnd(i int, marker string) int {
	if !s.has(i, marker) {
		return 0
	}
	end := s.skip(i+len(marker), upper|digit|blank, maxGap)
	if !strings.Contains(s.text[i:end], "PRIVATE KEY") || !s.has(end, "-----") {
		return 0
	}
	return end + len("-----")
}
