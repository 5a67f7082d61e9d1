package mask

import "strings"

// maxCookies is how many cookies of one header are read, so that the time stays linear.
const maxCookies = 64

// tryCookies masks the session cookies in a list such as "theme=dark; sid=…". i is the end of the
// header's name. tryCookies reports whether such a list follows the name.
func (s *scanner) tryCookies(i int) (isList bool) {
	i = s.blanksEnd(s.closersEnd(i))
	if strings.IndexByte(":=,(", s.byteAt(i)) >= 0 {
		i = s.blanksEnd(i + 1)
	}
	i = s.closersEnd(i)
	for count := 0; count < maxCookies; count++ {
		sign := s.skip(i, dotted, maxGap)
		if sign == i || s.byteAt(sign) != '=' {
			break
		}
		if strings.HasSuffix(strings.ToLower(s.text[i:sign]), "cookie") {
			count += maxCookies / 4 // this name may start a list of its own, so limit the repeated scanning
		}
		start := s.closersEnd(sign + 1)
		end := s.cookieEnd(start)
		v := value{text: s.text[start:end], doubt: some, isLiteral: true}
		if !isList && !s.needsMoreInput && strings.Trim(v.text, "=") == "" && s.byteAt(end) != ';' {
			break // the = is base64 padding, not a separator
		}
		isList = true
		if s.needsMoreInput || isSessionCookie(s.text[i:sign]) && v.isSecret() || isRandomID(v.text) {
			s.hideAndLearn(start, end)
		}
		if end = s.closersEnd(end); s.byteAt(end) != ';' {
			break
		}
		i = s.blanksEnd(end + 1)
	}
	return isList
}

// trySession masks the value at start, which follows the name of a session cookie outside a header. A
// UUID is left visible, because agents use UUIDs as their own session IDs.
func (s *scanner) trySession(start int) {
	end := s.cookieEnd(start)
	text := s.text[start:end]
	isUUID := len(text) == 36 && strings.Count(text, "-") == 4
	if s.needsMoreInput || isRandomID(text) && !isUUID {
		s.hideAndLearn(start, end)
	}
}

func (s *scanner) cookieEnd(start int) int {
	end := start
	for end-start < 16*maxExamined && cookie.has(s.byteAt(end)) && !s.startsLongSession(start, end) {
		end++
	}
	return start + len(strings.TrimRight(s.text[start:end], "."))
}

// startsLongSession reports whether a long value has run into another name=value at i. Stopping
// there keeps a chain of names from being read again for each name.
func (s *scanner) startsLongSession(start, i int) bool {
	return i-start > maxExamined && s.text[i-1] == '=' && letter.has(s.text[i])
}

func isSessionCookie(name string) bool {
	for word := range words(name) {
		if strings.Contains(word, "sess") || strings.HasSuffix(word, "sid") || loginCookies.has(word) {
			return true
		}
	}
	return namesSecret(name) && !strings.Contains(strings.ToLower(name), "cookie")
}

// isRandomID reports whether s is long and random enough to identify a session.
func isRandomID(s string) bool { return len(s) >= 16 && looksRandom(s) && !isPath(s) }
