package mask

// A class is a set of bytes. Each has one bit, so that classes can be joined.
type class uint16

const (
	digit class = 1 << iota
	lower
	upper
	blank
	quote
	dot
	alphanumeric
	identifier
	base64
	base64URL
	dotted      // base64URL, and the dots between the parts of a token
	bearerToken // what HTTP allows in a bearer token
	argument    // an argument in a shell command
	urlUser
	urlPassword
	queryValue // a value in a URL's query
)

// classes holds, for each byte, the classes that it is in.
var classes = func() (table [256]class) {
	const (
		digits = "0123456789"
		small  = "abcdefghijklmnopqrstuvwxyz"
		large  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
		all    = digits + small + large
	)
	add := func(c class, members string) {
		for i := range len(members) {
			table[members[i]] |= c
		}
	}
	add(digit, digits)
	add(lower, small)
	add(upper, large)
	add(blank, " \t")
	add(quote, `"'`)
	add(dot, ".")
	add(alphanumeric, all)
	add(identifier, all+"_")
	add(base64, all+"+/=")
	add(base64URL, all+"_-")
	add(dotted, all+"_-.")
	add(bearerToken, all+"_-.~+/=%|")
	add(argument, all+"_-.~+/=%:@!#$^*?")
	add(urlUser, all+"_-.~+%@${}")
	add(urlPassword, all+"_-.~+=%:@!#$^*&;,()[]{}|")
	add(queryValue, all+"_-.~+/=%")
	// A URL may hold letters of two bytes, such as é. Those of three bytes end
	// it, or a stream would hold back the Chinese text that follows one.
	for b := 0x80; b < 0xE0; b++ {
		table[b] |= urlUser | urlPassword
	}
	return table
}()

func (c class) has(b byte) bool { return classes[b]&c != 0 }

// trimLeft returns s without the bytes of the class at its start.
func (c class) trimLeft(s string) string {
	for s != "" && c.has(s[0]) {
		s = s[1:]
	}
	return s
}

// trimRight returns s without the bytes of the class at its end.
func (c class) trimRight(s string) string {
	for s != "" && c.has(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

// suffix returns the bytes of the class that s ends with.
func (c class) suffix(s string) string { return s[len(c.trimRight(s)):] }

// occursIn reports whether s has a byte of the class.
func (c class) occursIn(s string) bool {
	for i := range len(s) {
		if c.has(s[i]) {
			return true
		}
	}
	return false
}
