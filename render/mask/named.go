package mask

import (
	"strings"
)

// How far the rules read ahead, so that the time stays linear.
const (
	maxGap      = 48  // between a name and its value
	maxLine     = 160 // between a command and its flag
	maxExamined = 256 // into a value, to decide whether it is a secret
)

// tryName looks for a secret after a name. The name contains a word from the names table at
// text[at:at+size].
func (s *scanner) tryName(at, size int) {
	if lower.has(s.byteAt(at + size)) { // as in path or author
		return
	}
	start, end := at, s.skip(at+size, base64URL, maxGap)
	for start > 0 && at-start < maxLookBack-1 && base64URL.has(s.text[start-1]) {
		start--
	}
	if start > 0 && start < at && s.text[start-1] == '\\' { // as in \nPASS
		start++
	}
	name := s.text[start:end]
	if s.needsMoreInput || !isWordBoundary(name, at-start+size) {
		return
	}
	if s.text[at]|0x20 == 'c' && end == at+size && strings.EqualFold(s.text[at:end], "cookie") {
		if isList := s.tryCookies(end); isList || s.needsMoreInput {
			// In a stream, hold back the text after the name until it is clear whether a list follows.
			// If no list follows, the text may be a single secret value.
			s.hide(s.blanksEnd(s.closersEnd(end)), 0)
			return
		}
	}
	// The first symbol and the first letter after the name rule out most separators cheaply.
	sign, word := s.byteAt(s.blanksEnd(s.closersEnd(end)))|0x20, s.byteAt(s.match(end, "~"))|0x20
	s.endRule(at)
	for _, separators := range [][]separator{s.index.separators[sign], s.index.separators[0]} {
		for _, separator := range separators {
			if separator.word == 0 || separator.word == word {
				s.trySeparator(name, end, separator.pattern)
				s.endRule(at)
			}
		}
	}
	if !strings.EqualFold(name, "key") { // "key" alone is far too common
		s.tryRestOfLine(end, name)
	}
}

// trySeparator tries the value after the separator, if the separator matches at the end of the
// name.
func (s *scanner) trySeparator(name string, end int, separator pattern) {
	from := s.match(end, separator.text)
	if from == 0 {
		return
	}
	v := value{name: name, doubt: separator.doubt, isFar: s.text[end] == ','}
	gap := s.text[end:from]
	v.isProse, v.isStatement = s.isOrdinaryWord(name, end, gap), len(gap) > 1 && strings.Contains(gap, "=")
	switch {
	case name[0] == '-' && blank.span(gap) == len(gap): // a flag
		v.doubt, v.isLiteral = none, true
	case blank.span(gap) == len(gap) && strings.EqualFold(name, "password") && quote.has(s.byteAt(from)): // as in SQL
		v.doubt = none
	case gap == "=": // name=value may be an argument in code
		v.isLiteral = name[0] == '-' || !lower.occursIn(name)
	default:
		v.isLiteral = strings.HasSuffix(gap, ">") && !strings.HasSuffix(gap, "=>")
	}
	s.tryValue(from, v)
}

// isOrdinaryWord reports whether the name that ends at end is just the English word "pass" or "auth". To
// count as a word, the name must have nothing assigned to it. It must also follow another word, or start
// with a capital as a test runner's PASS does.
func (s *scanner) isOrdinaryWord(name string, end int, gap string) bool {
	if len(name) != len("pass") || !strings.EqualFold(name, "pass") && !strings.EqualFold(name, "auth") || gap == ":" || strings.ContainsAny(gap, `=>"'`) {
		return false
	}
	before := strings.TrimRight(s.text[max(0, end-maxGap):end-len(name)], "*")
	word, hasBlank := strings.CutSuffix(before, " ")
	return upper.has(name[0]) || hasBlank && word != "" && (alphanumeric.has(word[len(word)-1]) || word[len(word)-1] > '~')
}

// tryRestOfLine looks for a secret further along the line that a name is on. It tries each value that is
// in quotes or follows the word "is".
func (s *scanner) tryRestOfLine(from int, name string) {
	v, end := value{name: name, doubt: much, isFar: true, isProse: s.isOrdinaryWord(name, from, "")}, from+maxGap
	for i := s.skip(from+1, filler, maxGap-1); i < end; i = s.skip(i+1, filler, end-i-1) {
		switch b := s.byteAt(i); {
		case b == 0 || b == '\n' || b == '\\' && s.byteAt(i+1) == 'n':
			return
		case b != 'i' && (s.text[i-1] == '(' || blank.has(s.text[i-1])):
			s.tryValue(i, v)
		case b == 'i' && s.text[i-1] == ' ' && s.has(i, "is ") && s.byteAt(i+len("is ")) != ' ':
			s.tryValue(i+len("is "), v)
		}
	}
}

// blanksEnd skips blanks, escaped tabs and terminal colour codes.
func (s *scanner) blanksEnd(i int) int {
	for end := i + maxGap; i < end; i++ {
		switch b := s.byteAt(i); {
		case b == '\\' && s.byteAt(i+1) == 't':
			i++
		case b == '\x1b' && s.byteAt(i+1) == '[':
			last := i + 2
			for last < end && (digit.has(s.byteAt(last)) || s.byteAt(last) == ';') {
				last++
			}
			if !letter.has(s.byteAt(last)) {
				return i
			}
			i = last
		case !blank.has(b):
			return i
		}
	}
	return i
}

// closersEnd skips the characters that may close a name, such as its quotes.
func (s *scanner) closersEnd(i int) int {
	end := s.skip(i, closer, 4)
	if end > i && s.text[end-1] == '\\' && s.byteAt(end) == 't' {
		return end - 1
	}
	return end
}

// tryContext tries the value after a pattern from the contexts table.
func (s *scanner) tryContext(at int, context pattern) {
	if !letter.has(context.text[0]) || s.startsWord(at) {
		s.tryValue(s.match(at, context.text), value{doubt: context.doubt, isLiteral: strings.Contains(context.text, "-")})
	}
}

// match returns the end of the pattern's match at i, or 0 if it does not match.
func (s *scanner) match(i int, pattern string) int {
	for j := range len(pattern) {
		from := i
		switch pattern[j] {
		case ' ', '_':
			i = s.blanksEnd(i)
		case 'Q':
			// A quote directly before the value opens the value, so it is not skipped.
			if i = s.closersEnd(i); j == len(pattern)-2 && j > 0 && !blank.has(s.byteAt(i)) {
				i = from
			}
		case 'T':
			i = s.skip(i, typeName, maxGap)
		case 'U':
			i = s.skip(i, userName, maxGap)
		case '~':
			stopAt := letter
			if j > 0 && j == len(pattern)-1 { // the value comes next, and may start with a digit
				stopAt = alphanumeric
			}
			for i-from < 2*maxGap && s.byteAt(i) != 0 && (!stopAt.has(s.text[i]) || s.isEscapedLetter(i)) {
				i++
			}
		case '*':
			return s.matchOnLine(i, pattern[j+1:])
		default:
			if !isFolded(s.byteAt(i), pattern[j]) {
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

// isEscapedLetter reports whether the byte at i is the letter of an escape such as \n.
func (s *scanner) isEscapedLetter(i int) bool { return letter.has(s.text[i]) && s.text[i-1] == '\\' }

// matchOnLine returns the end of the pattern's first match at or after i, or 0. It stops at the end
// of the shell command. The pattern must start with a symbol or with _.
func (s *scanner) matchOnLine(i int, pattern string) int {
	for limit := i + maxLine; i < limit; i++ {
		switch b := s.byteAt(i); {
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

// tryValue masks and remembers the value at start, if it is a secret. A start of 0, which match
// returns on failure, means that there is no value.
func (s *scanner) tryValue(start int, v value) {
	if start == 0 || s.needsMoreInput || s.longValue.start < start && start < s.longValue.end {
		return
	}
	opening := s.skip(start, letter, 1) // as in b"…"
	for opening-start < 4 && s.byteAt(opening) == '\\' {
		opening++
	}
	var end int
	if quote.has(s.byteAt(opening)) {
		closing := s.text[start+letter.span(s.text[start:opening]) : opening+1]
		start, v.isLiteral = opening+1, true
		end = s.quotedEnd(start, closing)
		v.isProse = v.isProse || closing == "`" && blank.occursIn(s.text[start:end]) // a command in Markdown
	} else {
		if s.skip(start, bare, minLength) < start+minLength && !s.needsMoreInput {
			return
		}
		end, v.isBare = s.bareEnd(start), true
		next := s.byteAt(s.skip(end, blank, 4))
		isLastOnLine := strings.IndexByte("\x00\r\n\\#\"';&", next) >= 0 && s.byteAt(end) != ';'
		isAssignment := s.text[start-1] == '=' && s.text[start-2] != ' ' && next != ',' && next != ')' // name=value, but not as an argument
		v.endsLine = isLastOnLine || isAssignment
	}
	v.text = s.text[start:min(end, start+maxExamined)]
	if s.needsMoreInput || v.isSecret() {
		s.hideAndLearn(start, end)
	}
}

// hideAndLearn masks a named value, and remembers it unless it is a plain word.
func (s *scanner) hideAndLearn(start, end int) {
	s.hide(start, end)
	if !s.needsMoreInput && !isPlainWord(s.text[start:end]) {
		s.learned = append(s.learned, strings.Clone(s.text[start:end]))
	}
}

// quotedEnd returns the end of a value in quotes, or start if the quote is not closed on its line.
// A value longer than maxExamined counts only if it begins with a single word of that length.
func (s *scanner) quotedEnd(start int, closing string) int {
	for i := start; ; i++ {
		switch b := s.byteAt(i); {
		case s.has(i, closing):
			return i
		case i-start >= maxExamined && bare.span(s.text[start:i]) == i-start:
			return s.bareEnd(start)
		case b == 0 || b == '\n' || i-start >= maxExamined:
			return start
		case b == '\\' && len(closing) == 1:
			i++
		}
	}
}

// bareEnd returns the end of a value without quotes.
func (s *scanner) bareEnd(start int) int {
	end := s.skip(start, bare, maxExamined)
	if end-start == maxExamined {
		end = s.skip(end, bare, len(s.text)+1)
		s.longValue = span{start, end}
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
