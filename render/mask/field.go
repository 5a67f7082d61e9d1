package mask

import (
	"slices"
	"strings"
)

// A field is a name with a value in YAML, JSON, a header or a URL's query. Programs
// call many fields key or token, so the rules are stricter than for NAME=value.

// credentialEndings are how the name of a credential ends, without _ and -.
var credentialEndings = []string{
	"password", "passwd", "secret", "apikey", "secretkey", "accesskey",
	"accesstoken", "apitoken", "authtoken", "privatetoken", "refreshtoken",
}

// learnFields remembers the value of each `name: value` that is a credential.
func (m *Masker) learnFields(text string) {
	for {
		left, right, found := strings.Cut(text, ":")
		if !found {
			return
		}
		text = right
		name := base64URL.suffix(quote.trimRight(left)) // it may have hyphens
		if right == "" || !(blank | quote).has(right[0]) || !isCredentialName(name) {
			continue
		}
		right = blank.trimLeft(right)
		value, quoted, rest := cutValue(right)
		if quoted || !isCode(value) && endsField(right[len(value):]) {
			m.learnCredential(value)
		}
		text = rest
	}
}

// learnCredential takes the value of a field that has a credential's name. Words are
// passed over, since they may be a label, a type or a variable.
func (m *Masker) learnCredential(value string) {
	if mayBeSecret(value) && !blank.occursIn(value) && (digit.occursIn(value) || looksRandom(value)) {
		m.remember(value)
	}
}

// endsField reports whether what follows a value without quotes shows that it is
// data: the end of the line, a comment, or the quote that closes a header.
func endsField(rest string) bool {
	rest = blank.trimLeft(rest)
	return rest == "" || strings.IndexByte("\r\n#\"'", rest[0]) >= 0
}

func isCredentialName(name string) bool {
	isVariable := !lower.occursIn(name) && hasWord(name, secretWords)
	return isVariable || strings.EqualFold(name, "token") || endsAsCredential(name)
}

func endsAsCredential(name string) bool {
	return slices.ContainsFunc(credentialEndings, func(ending string) bool { return endsInLetters(name, ending) })
}

// endsInLetters reports whether name ends in these small letters, in any case
// and with any _ and - between them.
func endsInLetters(name, letters string) bool {
	for i := len(name) - 1; i >= 0 && letters != ""; i-- {
		if name[i] == '_' || name[i] == '-' {
			continue
		}
		if name[i]|0x20 != letters[len(letters)-1] {
			return false
		}
		letters = letters[:len(letters)-1]
	}
	return letters == ""
}
