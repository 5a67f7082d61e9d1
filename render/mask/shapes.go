package mask

import "strings"

// tryToken masks the token whose prefix starts at position at, if at least size bytes of class c follow
// the prefix.
func (s *scanner) tryToken(at int, prefix string, size int, c class) {
	body := at + len(prefix)
	if s.skip(body, c, size) == body+size {
		s.hideWord(at, body, c|dotted)
	}
}

// tryJWT masks a JSON web token. Its first two parts begin with {" in base64.
func (s *scanner) tryJWT(at int) {
	if at > 0 && (s.text[at-1] == '-' || s.text[at-1] == '_') { // the match is in the middle of other base64
		return
	}
	if end := s.skip(at, base64URL, 4*maxExamined); end-at >= minLength && s.has(end, ".e") {
		s.hideWord(at, end, dotted)
	}
}

// tryTelegram masks the token of a Telegram bot: what follows the bot's number and a colon. at is
// the position of the colon.
func (s *scanner) tryTelegram(at int) {
	const digits, size = 6, 32
	if at >= digits && digit.span(s.text[at-digits:at]) == digits && s.has(at, ":AA") {
		s.tryToken(at+1, "", size, base64URL)
		s.hide(at+1, at+1) // holds back a partial token
	}
}

// tryDiscord masks the token of a Discord bot: the bot's number in base64, a time and a signature,
// with dots between them.
func (s *scanner) tryDiscord(at int) {
	number := s.skip(at, alphanumeric, 28)
	if number-at < 23 || s.byteAt(number) != '.' {
		return
	}
	if time := s.skip(number+1, base64URL, 7); time-number > 6 && s.byteAt(time) == '.' && s.skip(time+1, base64URL, 27)-time > 27 {
		s.hideWord(at, time, dotted)
	}
}

// hideWord masks from start to the end of the bytes of class c that begin at i. Trailing dots are
// left visible, because they end the sentence.
func (s *scanner) hideWord(start, i int, c class) {
	if s.longValue.start < start && start < s.longValue.end {
		return
	}
	end := s.skip(i, c, len(s.text)+1)
	if end-start > maxExamined {
		s.longValue = span{start, end}
	}
	s.hide(start, start+len(strings.TrimRight(s.text[start:end], ".")))
}

const (
	keyBegin = "-----BEGIN "
	keyEnd   = "-----END "

	// Line numbers, quotes or headers may come between the lines of a key. The key continues as
	// long as its END line, or minKeyLine bytes of base64, follow within maxKeyGap bytes. A
	// truncated key therefore does not mask the rest of the text.
	minKeyLine = 32
	maxKeyGap  = 256
)

// tryPrivateKey masks a private key in PEM format. A BEGIN line with no key after it is left
// visible.
func (s *scanner) tryPrivateKey(at int) {
	begun := s.keyMarkerEnd(at, keyBegin)
	end, sawWord := begun, false
	for i := begun; begun > 0 && i < end+maxKeyGap && s.byteAt(i) != 0 && !s.has(i, keyBegin); {
		if last := s.keyMarkerEnd(i, keyEnd); last > 0 {
			end = last
			break
		}
		if s.byteAt(i) == '\\' {
			i += len(`\n`)
			continue
		}
		next := s.skip(i, base64, len(s.text)+1)
		hasLetter := letter.occursIn(s.text[i:next])
		isLastLine := hasLetter && !sawWord && end > begun && s.endsKeyLine(next)
		sawWord = sawWord || hasLetter
		if next-i >= minKeyLine || isLastLine {
			end, sawWord = next, next-i < minKeyLine
		}
		i = max(next, i+1)
	}
	if end > begun {
		s.hide(at, end)
	}
}

// endsKeyLine reports whether a line of a key ends or is truncated at i.
func (s *scanner) endsKeyLine(i int) bool {
	return strings.IndexByte("\x00\r\n\\\"", s.byteAt(i)) >= 0 || s.has(i, "...") || s.has(i, "…")
}

// keyMarkerEnd returns the end of a private key's BEGIN or END line that starts at i. It returns 0
// if there is no such line.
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
