package mask

import (
	"strings"
)

// How far the rules read ahead, so that the time stays linear.
const (
	maxGap    = 48  // between a name and its value
	maxLine   = 160 // between a command and its flag
	maxJudged = 256 // of a value
)

// named tries the name that has a secret's word at a place.
func (s *scanner) named(at, size int) {
	start, end := at, s.skip(at+size, base64URL, maxGap)
	for start > 0 && at-start < maxLookBack-1 && base64URL.has(s.text[start-1]) {
		start--
	}
	if start > 0 && start < at && s.text[start-1] == '\\' { // as in \nPASS
		start++
	}
	name := s.text[start:end]
	if s.starved || !isEdge(name, at-start+size) {
		return
	}
	// These two rule out most separators at a glance.
	sign, word := s.at(s.blanksEnd(s.closersEnd(end)))|0x20, s.at(s.match(end, "~"))|0x20
	s.settle(at)
	for _, separators := range [][]separator{s.index.separators[sign], s.index.separators[0]} {
		for _, separator := range separators {
			if separator.word == 0 || separator.word == word {
				s.separated(name, end, separator.pattern)
				s.settle(at)
			}
		}
	}
	if !strings.EqualFold(name, "key") { // which is far too common
		s.nearby(end, name)
	}
}

// separated tries the value after a separator, if that stands at the end of a name.
func (s *scanner) separated(name string, end int, separator pattern) {
	from := s.match(end, separator.text)
	if from == 0 {
		return
	}
	v := value{name: name, doubt: separator.doubt, isFar: s.text[end] == ','}
	switch gap := s.text[end:from]; {
	case name[0] == '-' && blank.span(gap) == len(gap): // a flag
		v.doubt, v.isLiteral = none, true
	case blank.span(gap) == len(gap) && strings.EqualFold(name, "password") && quote.has(s.at(from)): // as in SQL
		v.doubt = none
	case gap == "=": // name=value may be an argument in code
		v.isLiteral = name[0] == '-' || !lower.occursIn(name)
	default:
		v.isLiteral = strings.HasSuffix(gap, ">") && !strings.HasSuffix(gap, "=>")
	}
	s.value(from, v)
}

// nearby tries what is in quotes, or follows "is", on the rest of a name's line.
func (s *scanner) nearby(from int, name string) {
	v, end := value{name: name, doubt: much, isFar: true}, from+maxGap
	for i := s.skip(from+1, filler, maxGap-1); i < end; i = s.skip(i+1, filler, end-i-1) {
		switch b := s.at(i); {
		case b == 0 || b == '\n' || b == '\\' && s.at(i+1) == 'n':
			return
		case b != 'i' && (s.text[i-1] == '(' || blank.has(s.text[i-1])):
			s.value(i, v)
		case b == 'i' && s.text[i-1] == ' ' && s.has(i, "is ") && s.at(i+len("is ")) != ' ':
			s.value(i+len("is "), v)
		}
	}
}

// blanksEnd skips blanks, tabs that are escaped, and a terminal's colour codes.
func (s *scanner) blanksEnd(i int) int {
	for end := i + maxGap; i < end; i++ {
		switch b := s.at(i); {
		case b == '\\' && s.at(i+1) == 't':
			i++
		case b == '\x1b' && s.at(i+1) == '[':
			last := i + 2
			for last < end && (digit.has(s.at(last)) || s.at(last) == ';') {
				last++
			}
			if !letter.has(s.at(last)) {
				return i
			}
			i = last
		case !blank.has(b):
			return i
		}
	}
	return i
}

// closersEnd skips what may end a name, such as its quotes.
func (s *scanner) closersEnd(i int) int {
	end := s.skip(i, closer, 4)
	if end > i && s.text[end-1] == '\\' && s.at(end) == 't' {
		return end - 1
	}
	return end
}

func (s *scanner) inContext(at int, context pattern) {
	if !letter.has(context.text[0]) || s.startsWord(at) {
		s.value(s.match(at, context.text), value{doubt: context.doubt, isLiteral: strings.Contains(context.text, "-")})
	}
}

// match returns the end of a pattern that stands at i, or 0.
func (s *scanner) match(i int, pattern string) int {
	for j := range len(pattern) {
		from := i
		switch pattern[j] {
		case ' ', '_':
			i = s.blanksEnd(i)
		case 'Q':
			// A quote that a value follows is that value's.
			if i = s.closersEnd(i); j == len(pattern)-2 && j > 0 && !blank.has(s.at(i)) {
				i = from
			}
		case 'T':
			i = s.skip(i, typeName, maxGap)
		case 'U':
			i = s.skip(i, userName, maxGap)
		case '~':
			for i-from < 2*maxGap && s.at(i) != 0 && (!letter.has(s.at(i)) || s.text[i-1] == '\\') && (j < len(pattern)-1 || j == 0 || !digit.has(s.at(i))) {
				i++
			}
		case '*':
			return s.matchOnLine(i, pattern[j+1:])
		default:
			if !isFolded(s.at(i), pattern[j]) {
				return 0
			}
			i++
		}
		if c := pattern[j]; i == from && (c == '_' || c == 'T' || c == 'U') {
			return 0
		}
	}
	return i
}

// matchOnLine is match for the first place from i on, in one command, where that succeeds.
// The pattern starts with a sign or with _.
func (s *scanner) matchOnLine(i int, pattern string) int {
	for limit := i + maxLine; i < limit; i++ {
		switch b := s.at(i); {
		case b == 0 || b == '\n' || b == '|' || b == ';':
			return 0
		case !alphanumeric.has(b):
			if end := s.match(i, pattern); end > 0 {
				return end
			}
		}
	}
	return 0
}

// value hides and remembers what stands at a place, if it is a secret. At 0 there is none.
func (s *scanner) value(start int, v value) {
	if start == 0 || s.starved || s.long.start < start && start < s.long.end {
		return
	}
	opening := s.skip(start, letter, 1) // as in b"…"
	for opening-start < 4 && s.at(opening) == '\\' {
		opening++
	}
	var end int
	if quote.has(s.at(opening)) {
		closing := s.text[start+letter.span(s.text[start:opening]) : opening+1]
		start, v.isLiteral = opening+1, true
		end = s.quotedEnd(start, closing)
	} else {
		if s.skip(start, bare, minLength) < start+minLength && !s.starved {
			return
		}
		end, v.isBare = s.bareEnd(start), true
		next := s.at(s.skip(end, blank, 4))
		v.endsLine = strings.IndexByte("\x00\r\n\\#\"';&", next) >= 0 && s.at(end) != ';' || s.text[start-1] == '=' && s.text[start-2] != ' ' && next != ',' && next != ')'
	}
	if v.text = s.text[start:min(end, start+maxJudged)]; s.starved || v.isSecret() {
		s.found(start, end)
	}
}

// found takes a value that was named.
func (s *scanner) found(start, end int) {
	if s.hide(start, end); !s.starved && !isPlainWord(s.text[start:end]) {
		s.values = append(s.values, strings.Clone(s.text[start:end]))
	}
}

// quotedEnd returns start if the quote is not closed on its line. Only one word may be long.
func (s *scanner) quotedEnd(start int, closing string) int {
	for i := start; ; i++ {
		switch b := s.at(i); {
		case s.has(i, closing):
			return i
		case i-start >= maxJudged && bare.span(s.text[start:i]) == i-start:
			return s.bareEnd(start)
		case b == 0 || b == '\n' || i-start >= maxJudged:
			return start
		case b == '\\' && len(closing) == 1:
			i++
		}
	}
}

// bareEnd returns the end of a value without quotes.
func (s *scanner) bareEnd(start int) int {
	end := s.skip(start, bare, maxJudged)
	if end-start == maxJudged {
		end = s.skip(end, bare, len(s.text)+1)
		s.long = span{start, end}
	}
	text, _, _ := strings.Cut(s.text[start:end], "</")
	for i := range len(text) { // another field may follow, as in a URL or a connection string
		if b := text[i]; b == ';' || b == '&' || b == ',' {
			rest := text[i+1:]
			name := base64URL.span(rest)
			if strings.HasPrefix(rest[name:], "=") || strings.HasPrefix(rest, "&") || b != '&' && letter.span(rest) == len(rest) {
				text = text[:i]
				break
			}
		}
	}
	if !strings.ContainsAny(text, "([{") {
		return start + len(strings.TrimRight(text, ".,;:)]}*"))
	}
	return start + len(strings.TrimRight(text, ".,;"))
}

// url hides the password in one, however short, or a token in the place of its user.
func (s *scanner) url(at int) {
	start := at + len("://")
	colon := s.skip(start, userName, maxJudged)
	if sign := strings.LastIndexByte(s.text[start:colon], '@'); s.starved || s.at(colon) != ':' && sign >= 16 && looksRandom(s.text[start:start+sign]) {
		s.found(start, start+sign)
	}
	if s.at(colon) != ':' {
		return
	}
	end := colon + 1
	for end-colon < 4*maxJudged && bare.has(s.at(end)) && s.at(end) != '/' && s.at(end) != '?' {
		end++
	}
	password := s.text[colon+1 : end]
	password = password[:max(0, strings.LastIndexByte(password, '@'))]
	if s.starved || password != "" && !isReference(password) && !strings.Contains(password, stars) && !strings.EqualFold(password, "password") {
		s.found(colon+1, colon+1+len(password))
	}
}
