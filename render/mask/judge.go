package mask

import (
	"path"
	"strings"
	"unicode/utf8"
)

// minLength is how many characters a secret value has at least.
const minLength = 8

var (
	// secretWords are the words that make a name secret.
	secretWords = []string{"key", "token", "secret", "password", "credentials"}
	// passwordWords show that a secret name is not that of a map's key or a
	// parser's token.
	passwordWords = []string{"secret", "password", "credentials", "api", "auth", "access"}
	// placeholderWords mark a value that the reader is meant to replace.
	placeholderWords = []string{"your", "placeholder", "redacted"}
)

// isSecretName reports whether a variable's name is like API_KEY or PGPASSWORD.
func isSecretName(name string) bool { return hasWord(name, secretWords) || endsAsCredential(name) }

// hasWord reports whether one of words, which start with a small letter, is a
// word of name in any letter case. "key" is one of API_KEY and of apiKey.
func hasWord(name string, words []string) bool {
	for i := range len(name) {
		if !isWordEdge(name, i) {
			continue
		}
		for _, word := range words {
			end := i + len(word)
			if name[i]|0x20 == word[0] && end <= len(name) && strings.EqualFold(name[i:end], word) && isWordEdge(name, end) {
				return true
			}
		}
	}
	return false
}

// isWordEdge reports whether a word of name may start or end at i.
func isWordEdge(name string, i int) bool {
	if i == 0 || i == len(name) {
		return true
	}
	const letter = lower | upper
	left, right := name[i-1], name[i]
	if upper.has(right) && (lower.has(left) || i+1 < len(name) && lower.has(name[i+1])) {
		return true
	}
	return !letter.has(left) || !letter.has(right)
}

// mayBeSecret rules out short values, numbers, paths and placeholders.
func mayBeSecret(value string) bool {
	return !isShort(value) && !isNumber(value) && !isPath(value) && !isReference(value) && !isPlaceholder(value)
}

func isShort(value string) bool { return utf8.RuneCountInString(value) < minLength }

func isNumber(value string) bool {
	const maxHexNumber = len("0x") + 16 // a longer one is a key
	if strings.HasPrefix(value, "0x") && len(value) <= maxHexNumber {
		return strings.Trim(value[2:], "0123456789abcdefABCDEF_") == ""
	}
	return strings.Trim(value, "0123456789+-.,_") == ""
}

// isPath reports whether value is a file's path or a URL. It is not if a part
// looks random, since a secret in base64 may start with a slash.
func isPath(value string) bool {
	slash := strings.IndexAny(value, `/\`)
	if slash < 0 || strings.Contains(value, "\n") {
		return false
	}
	root, extension := value[:slash], path.Ext(value)
	isRooted := strings.Trim(root, ".~") == "" || strings.HasSuffix(root, ":") && isWords(root)
	hasExtension := len(extension) > 1 && len(extension) <= len(".json")
	return (isRooted || hasExtension) && !isKeyWithSlashes(value)
}

func isKeyWithSlashes(value string) bool {
	const awsKeyLength = 40
	return hasRandomPart(value, "/") || len(value) >= awsKeyLength && looksRandom(strings.ReplaceAll(value, "/", ""))
}

func hasRandomPart(s, separator string) bool {
	for s != "" {
		part, rest, _ := strings.Cut(s, separator)
		if looksRandom(part) {
			return true
		}
		s = rest
	}
	return false
}

// looksRandom reports whether s is long base64 that changes between capitals,
// small letters and digits more often than a name such as testRSA2048Key does.
func looksRandom(s string) bool {
	if len(s) < 16 || base64.trimLeft(s) != "" || !lower.occursIn(s) || !upper.occursIn(s) {
		return false
	}
	changes := 0
	for i := 1; i < len(s); i++ {
		startsWord := upper.has(s[i-1]) && lower.has(s[i])
		if classes[s[i]] != classes[s[i-1]] && !startsWord {
			changes++
		}
	}
	return changes*4 > len(s)
}

// isReference reports whether value takes its content from elsewhere, as $KEY,
// ${KEY}, $(cat key), %KEY%, %s, {key} and <key> do.
func isReference(value string) bool {
	if strings.Contains(value, "${") && strings.Contains(value, "}") {
		return true
	}
	switch value[0] {
	case '$':
		// A password hash such as $2b$10$… is no variable.
		name := value[1:]
		return isWords(name) || !lower.occursIn(name) || name[0] == '(' || name[0] == '{'
	case '%':
		return isWords(value[1:]) || strings.HasPrefix(value, "%(") || strings.HasSuffix(value, "%")
	case '{':
		return strings.HasPrefix(value, "{{") || strings.HasSuffix(value, "}") && !quote.occursIn(value)
	case '<':
		return isWords(value[1:]) || strings.HasSuffix(value, ">")
	}
	return false
}

// isPlaceholder reports whether value is like your-api-key, xxxxxxxx or sk-....
func isPlaceholder(value string) bool {
	return strings.Trim(value, "xX-_. ") == "" || strings.Contains(value, stars) || strings.HasSuffix(value, "...") ||
		isWords(value) && !blank.occursIn(value) && hasWord(value, placeholderWords)
}

// isWords reports whether value reads as words or a name: it has no digits,
// no symbols such as ! or @, and no random mix of capitals and small letters.
func isWords(value string) bool {
	humps := 0
	for i := range len(value) {
		b := value[i]
		if b < utf8.RuneSelf && !(lower | upper).has(b) && strings.IndexByte(" _-.,:/'", b) < 0 {
			return false
		}
		if i > 0 && upper.has(b) && lower.has(value[i-1]) {
			humps++
		}
	}
	return humps < 3 || humps*5 < len(value)
}

// isCode reports whether a value without quotes is an expression: a call, an
// index, a field, a literal or one of a list of arguments.
func isCode(value string) bool {
	value = strings.TrimLeft(value, "&*!-")
	rest := identifier.trimLeft(value)
	isField := false
	for len(rest) > 1 && rest[0] == '.' && identifier.has(rest[1]) && !digit.has(rest[1]) {
		isField, rest = true, identifier.trimLeft(rest[1:])
	}
	name := value[:len(value)-len(rest)]
	if hasRandomPart(name, ".") {
		return false
	}
	if rest == "," || rest != "" && isBracket(rest[0]) && strings.TrimRight(rest, ",:([{}])") != rest {
		return true
	}
	// Passwords such as john.doe1990 and Xk9(2mP$ have digits, as few names do.
	if digit.occursIn(name) {
		return false
	}
	return isField || rest != "" && (isBracket(rest[0]) || quote.has(rest[0]) || rest[0] == '`') ||
		strings.HasPrefix(rest, "->") || strings.HasPrefix(rest, "::")
}

func isBracket(b byte) bool { return strings.IndexByte("([{}])", b) >= 0 }
