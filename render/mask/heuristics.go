package mask

import (
	"strings"
	"unicode/utf8"
)

// minLength is the least number of characters in a secret.
const minLength = 8

// doubtOf reports whether name is the name of a secret, and returns the doubt that applies to its
// value.
func doubtOf(name string) (d doubt, isSecret bool) {
	isPlain, isPat, isCredential := false, false, !lower.occursIn(name)
	d = great
	for word := range words(name) {
		isSecret = isSecret && !describers.has(word)
		for _, n := range names {
			if word[len(word)-1] == n.word[len(n.word)-1] && (word == n.word || n.joined && strings.HasSuffix(word, n.word)) {
				d, isSecret = min(d, n.doubt), n.doubt == none || !isPlain
				isPat = n.word == "pat"
			}
		}
		isPlain, isCredential = isPlain || plainKinds.has(word), isCredential || keyKinds.has(word)
	}
	if isCredential && !isPat { // a personal access token always looks random
		d = min(d, some)
	}
	return d, isSecret
}

func namesSecret(s string) bool {
	_, isSecret := doubtOf(s)
	return isSecret
}

// isSecretValue reports whether text, the whole value of an environment variable or a JSON key
// called name, is a secret.
func isSecretValue(name, text string) bool {
	return name != "" && value{text: text, name: name, isLiteral: true}.isSecret()
}

// A value is a possible secret: the text after a name or a context.
type value struct {
	text, name  string
	doubt       doubt // the doubt of the separator or context; isSecret adds the name's doubt
	isLiteral   bool  // it cannot be a variable: it is in quotes, or is assigned as in NAME=value
	isBare      bool  // it has no quotes
	isFar       bool  // other text comes between it and its name
	endsLine    bool
	isStatement bool // it is assigned as in code: name = value, or name := value
	isProse     bool // its name is an ordinary word here, as in "All tests pass:"
}

func (v value) isSecret() bool {
	text := v.text
	if utf8.RuneCountInString(text) < minLength {
		return false
	}
	if v.name != "" {
		if strings.EqualFold(v.name, "pwd") && strings.HasPrefix(text, "/") { // the current folder
			return false
		}
		d, isSecret := doubtOf(v.name)
		if !isSecret {
			return false
		}
		v.doubt = min(great, v.doubt+d)
	}
	switch {
	case v.doubt == great && (len(text) < 12 || !looksRandom(text)):
		return false
	case v.isProse && !looksLikePassword(text):
		return false
	case v.isReference(), isPlaceholder(text), v.isPath(), isHexNumber(text), isRegexp(text), v.isDependency():
		return false
	case blank.occursIn(text):
		return v.doubt <= some && !isSentence(text) && (v.doubt == none || len(text) >= 16)
	case v.isBare && v.isCode():
		return false
	case !v.isLiteral && strings.ContainsAny(text[:1], "-=>:"): // the character is still part of the separator
		return false
	case v.doubt > none && len(text) < 32 && isCamel(text) && namesSecret(text): // as in RegOpenKeyExW
		return false
	case looksRandom(text):
		return true
	case v.isFar && base64URL.span(text) == len(text) && !upper.occursIn(text): // as in hash(password, "argon2id")
		return false
	case v.doubt == much && !v.isFar && namesPassword(v.name) && upper.has(text[0]) && dotted.span(text) == len(text) && lower.occursIn(text) && !isName(text):
		return !strings.Contains(text, "-") // as in password LongWalk2026
	case v.doubt == much && v.isLiteral && namesPassword(v.name) && hasPasswordSymbol(text) && upper.occursIn(text) && !strings.ContainsAny(text, "/:(["):
		return true
	case v.doubt == much:
		return letter.occursIn(text) && digit.occursIn(text) && !strings.ContainsAny(text, "-_./:,()") && (v.isLiteral || !isCamel(text))
	case v.doubt == some && (isPlainWord(text) || !letter.occursIn(text)):
		return false
	case !isWords(text):
		return true
	case v.isLiteral:
		return !isVariable(text) && (!lower.occursIn(v.name) || !settings.has(strings.ToLower(text)) && !strings.EqualFold(text, v.name))
	}
	// Unquoted words count only if they look like a value in a YAML or INI file.
	return v.endsLine && !upper.occursIn(text) && !strings.Contains(text, "_") && !namesSecret(text) && !settings.has(text)
}

// isPlainWord reports whether s is short and has only letters, _ and -. Such a value may also occur
// as ordinary text, so it is masked only next to its name.
func isPlainWord(s string) bool { return len(s) < 16 && isWords(s) }

func isWords(s string) bool { return base64URL.span(s) == len(s) && !digit.occursIn(s) }

// isHexNumber reports whether s starts with 0x and is short enough to be a 64-bit number.
func isHexNumber(s string) bool { return strings.HasPrefix(s, "0x") && len(s) <= len("0x")+16 }

// isVariable reports whether s looks like the name of a variable, such as DB_PASSWORD.
func isVariable(s string) bool { return !lower.occursIn(s) && strings.Contains(s, "_") }

// isCamel reports whether s is a name such as Uint8Array.
func isCamel(s string) bool {
	return alphanumeric.span(s) == len(s) && letter.has(s[0]) && upper.occursIn(s[1:]) && lower.occursIn(s)
}

// looksRandom reports whether s switches between upper case, lower case and digits more often than
// a name such as testRSA2048Key does.
func looksRandom(s string) bool {
	changes, pairs := 0, 0
	for i := 1; i < len(s); i++ {
		if left, right := classes[s[i-1]]&alphanumeric, classes[s[i]]&alphanumeric; left != 0 && right != 0 {
			pairs++
			if left != right && (left != upper || right != lower || i+2 < len(s) && lower.span(s[i:]) < 2) {
				changes++
			}
		}
	}
	return changes >= 4 && changes*10 > pairs*3
}

// isSentence reports whether s reads like a message or code rather than a passphrase. s must
// contain a blank.
func isSentence(s string) bool {
	for word := range strings.FieldsSeq(s) {
		if isWords(word) && namesSecret(word) {
			return true
		}
	}
	return upper.has(s[0]) && !digit.occursIn(s[:strings.IndexAny(s, " \t")]) || !alphanumeric.has(s[0]) || strings.ContainsAny(s, "%=(") ||
		strings.ContainsAny(s[len(s)-1:], ".:? ")
}

// isPlaceholder reports whether s is like your-api-key, xxxxxxxx or sk-....
func isPlaceholder(s string) bool {
	for word := range words(s) {
		if placeholders.has(word) && !(digit|blank).occursIn(s) || word == "required" {
			return true
		}
	}
	return strings.Contains(strings.ToLower(s), "xxxxxx") || strings.Contains(s, stars) || strings.Contains(s, "...") || strings.Contains(s, "…")
}

// looksLikePassword reports whether s is one word that is unlike both prose and the name of a test.
func looksLikePassword(s string) bool {
	for _, prefix := range []string{"Test", "test", "Example", "Fuzz", "Benchmark"} {
		if strings.HasPrefix(s, prefix) {
			return false
		}
	}
	if strings.ContainsAny(s, " \t/:([") {
		return false
	}
	return hasPasswordSymbol(s) && letter.occursIn(s) || alphanumeric.span(s) == len(s) && (looksRandom(s) || upper.occursIn(s) && !isName(s))
}

// hasPasswordSymbol reports whether s has a digit and a symbol that names and paths rarely have.
func hasPasswordSymbol(s string) bool { return digit.occursIn(s) && strings.ContainsAny(s, "!#$%&@^") }

// namesPassword reports whether name is the name of a secret that a person makes up. Such a secret
// can take any form, so the tests for paths and code are stricter.
func namesPassword(name string) bool {
	for word := range words(name) {
		if strings.Contains(word, "pass") || strings.HasPrefix(word, "pw") || strings.HasSuffix(word, "pw") || word == "psk" {
			return true
		}
	}
	return false
}
