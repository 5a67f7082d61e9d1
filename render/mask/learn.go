package mask

import (
	"slices"
	"strings"
)

// Learn remembers the value of each NAME=value in text whose name has KEY,
// TOKEN, SECRET, PASSWORD or CREDENTIALS as a word. Anything may come before it
// on its line, such as export, a line number or a diff's sign. It also remembers
// credentials in YAML, JSON, headers and URLs, such as api_key: value. Short values,
// numbers, paths, placeholders and code are passed over.
func (m *Masker) Learn(text string) {
	m.learnAssignments(text)
	m.learnFields(text)
}

func (m *Masker) learnAssignments(text string) {
	for {
		left, right, found := strings.Cut(text, "=")
		if !found {
			return
		}
		text = right
		name := identifier.suffix(blank.trimRight(left))
		isOperator := strings.HasPrefix(right, "=") || strings.HasPrefix(right, ">")
		if isOperator || !isSecretName(name) {
			continue
		}
		if isInURL(left, name) {
			text = queryValue.trimLeft(right)
			if isCredentialName(name) {
				m.learnCredential(dot.trimRight(right[:len(right)-len(text)]))
			}
			continue
		}
		a := assignment{name: name, spaced: !strings.HasSuffix(left, name)}
		if a.spaced {
			right = blank.trimLeft(right)
		}
		a.value, a.quoted, text = cutValue(right)
		if a.isSecret() {
			m.remember(a.value)
		}
	}
}

// isInURL reports whether the name that left ends with is in a path or a query.
func isInURL(left, name string) bool {
	left = strings.TrimSuffix(strings.TrimSuffix(left, name), "&&")
	return left != "" && strings.IndexByte("/?&", left[len(left)-1]) >= 0
}

// cutValue returns the value that text starts with, and the text after it.
func cutValue(text string) (value string, quoted bool, rest string) {
	if text == "" || !quote.has(text[0]) {
		end := 0
		for end < len(text) && text[end] > ' ' && !strings.HasPrefix(text[end:], `\n`) {
			end++
		}
		value = strings.TrimRight(text[:end], ";")
		// The assignment may itself stand in quotes, as in ["NAME=value"].
		closing := strings.IndexAny(value, "\"'`")
		if closing >= 0 && strings.Trim(value[closing+1:], ",.)]") == "" {
			value = value[:closing]
		}
		return value, false, text[end:]
	}
	for i := 1; i < len(text) && text[i] != '\n'; i++ {
		if text[i] == text[0] {
			return text[1:i], true, text[i+1:]
		}
		if strings.HasPrefix(text[i:], `\"`) || strings.HasPrefix(text[i:], `\\`) {
			i++
		}
	}
	return "", true, text[1:]
}

// An assignment is a NAME=value with a secret name.
type assignment struct {
	name, value string
	spaced      bool // a blank stands before the =, as in source code
	quoted      bool
}

// isSecret tells a secret from the many things that programs call key or token.
func (a assignment) isSecret() bool {
	if !mayBeSecret(a.value) || !a.quoted && isCode(a.value) && !a.isPassphrase() {
		return false
	}
	hasPasswordName := hasWord(a.name, passwordWords) || endsAsCredential(a.name)
	switch {
	case a.spaced && !a.quoted:
		// In source code this is an expression, but in an INI file it is a value.
		isExpression := upper.occursIn(a.value) || strings.ContainsAny(a.value, "_.*&+")
		return looksRandom(a.value) || !isWords(a.value) && (hasPasswordName || !isExpression)
	case !isWords(a.value) && !blank.occursIn(a.value):
		return true
	case a.spaced:
		// Words may be a passphrase, but masking common ones would damage all
		// later text. So the name has to be like DB_SECRET, not SECRET_LABEL.
		return hasPasswordName && endsInSecretWord(a.name)
	case !a.quoted && lower.occursIn(a.name) && identifier.suffix(a.value) == a.value && hasWord(a.value, secretWords):
		return false // an argument, as in password=new_password
	case hasPasswordName || !lower.occursIn(a.name):
		return true
	default:
		// key=name and sort_key="name" are arguments or attributes.
		return a.name != "key" && (!a.quoted || strings.ContainsAny(a.value, " -"))
	}
}

// isPassphrase tells DB_PASSWORD=correct.horse from PASSWORD=settings.password.
func (a assignment) isPassphrase() bool {
	isVariable := !a.spaced && !lower.occursIn(a.name) && endsAsCredential(a.name)
	return isVariable && (lower|dot).trimLeft(a.value) == "" && !isSecretName(a.value)
}

func endsInSecretWord(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(secretWords, func(word string) bool { return strings.HasSuffix(name, word) })
}
