package mask

import "strings"

// tryURL masks the password in a URL, however short it is, or a token that takes the place of the
// user name. at is the position of "://".
func (s *scanner) tryURL(at int) {
	start := at + len("://")
	colon := s.skip(start, userName, maxExamined)
	if sign := strings.LastIndexByte(s.text[start:colon], '@'); s.needsMoreInput || s.byteAt(colon) != ':' && sign >= 16 && looksRandom(s.text[start:start+sign]) {
		s.hideAndLearn(start, start+sign)
	}
	if s.byteAt(colon) != ':' {
		return
	}
	end := colon + 1
	for end-colon < 4*maxExamined && bare.has(s.byteAt(end)) && !s.has(end, "://") {
		end++
	}
	isWeb := strings.Contains(s.text[max(0, at-len("https")):at], "http")
	s.hideLogin(colon+1, colon+1+passwordSize(s.text[start:colon], s.text[colon+1:end], isWeb))
}

// passwordSize returns the size of the password at the start of rest, which is the part of a URL after
// "user:". People often do not escape @, /, ? and # in a password, so the password ends at the last @
// before the query. The path of a web address may hold an @ too, so there the password ends at the first
// @ that is clearly followed by a host.
func passwordSize(user, rest string, isWeb bool) (size int) {
	first := strings.IndexAny(rest, "@/?#,)")
	if first < 0 {
		return 0
	}
	hasPath := rest[first] != '@'
	if hasPath && (0 < first && first <= len("65535") && digit.span(rest) == first || strings.EqualFold(rest[:first], "port")) {
		return 0 // host:8080/a@b
	}
	mayBeHost := hasPath && (isWeb || len(user) == 1 || strings.Contains(user, ".")) // as in git@example.com:shop/api@v2
	for i := first; i < len(rest); i++ {
		switch after := rest[i+1:]; {
		case rest[i] == '?' && size > 0 && strings.HasPrefix(after[base64URL.span(after):], "="):
			return size
		case rest[i] != '@':
		case isWeb && startsWithHost(after):
			return i
		case !mayBeHost || startsWithHost(after):
			size = i
		}
	}
	return size
}

// startsWithHost reports whether s clearly starts with a host: localhost, an IP address, or a name
// with a port or a domain.
func startsWithHost(s string) bool {
	host := s[:dotted.span(s)]
	rest, domain := s[len(host):], host[strings.LastIndexByte(host, '.')+1:]
	if authority, _, _ := strings.Cut(rest, "/"); strings.Contains(authority, "@") && rest[0] != '?' {
		return false
	}
	hasPort := len(rest) > 1 && rest[0] == ':' && digit.has(rest[1]) && !strings.HasPrefix(host, "sha") // not image@sha256:0a…
	return hasPort || host == "localhost" || strings.Count(host, ".") == 3 || domain != host && lower.span(domain) == len(domain)
}

// hideLogin masks the password of a URL or a DSN, unless it is a placeholder or a reference such as $PASS.
func (s *scanner) hideLogin(start, end int) {
	v := value{text: s.text[start:end], isLiteral: true}
	if s.needsMoreInput || v.text != "" && !v.isReference() && !strings.Contains(v.text, stars) && !strings.EqualFold(v.text, "password") {
		s.hideAndLearn(start, end)
	}
}

// maxDSN is how many bytes before the @ of a DSN are searched for its user and password.
const maxDSN = 160

// tryDSN masks the password in a DSN of Go's MySQL driver, such as user:password@tcp(host)/db. at
// is the position of the @.
func (s *scanner) tryDSN(at int) {
	if s.byteAt(at+len("@/d")) == 0 { // a database's name has two letters at least
		return
	}
	start := s.wordStart(at, maxDSN)
	if i := strings.LastIndex(s.text[start:at], "://"); i >= 0 {
		start += i + len("://")
	}
	if colon := strings.IndexByte(s.text[start:at], ':'); colon > 0 {
		s.hideLogin(start+colon+1, at)
	}
}

// holdDSN holds back whatever follows a colon in the last word of an unfinished text. That part may be a
// DSN's password, which can be recognized only by what comes after it, such as "@tcp(".
func (s *scanner) holdDSN() {
	start := s.wordStart(len(s.text), maxDSN+len("@unix("))
	if colon := strings.IndexByte(s.text[start:], ':'); colon >= 0 {
		s.holdFrom = min(s.holdFrom, start+colon+1)
	}
}

// wordStart returns the start of the value without quotes that ends at end. It goes back at most
// limit bytes.
func (s *scanner) wordStart(end, limit int) int {
	start := end
	for start > 0 && end-start < limit && bare.has(s.text[start-1]) {
		start--
	}
	return start
}
