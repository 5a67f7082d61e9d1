package mask

import (
	"path"
	"strings"
)

// This file recognizes values that follow the name of a secret but are not secrets: paths, references to
// variables, code and versions.

// isPath reports whether s is a file's path or a URL. A slash is not enough, since a key in base64 may
// have slashes too.
func isPath(s string) bool {
	root, _, hasSlash := strings.Cut(strings.ReplaceAll(s, `\`, "/"), "/")
	extension := strings.TrimPrefix(path.Ext(s), ".")
	isFile := len(extension) >= 2 && len(extension) <= 4 && lower.span(extension) == len(extension) && !looksRandom(s)
	isRooted := strings.Trim(root, ".~") == "" || strings.HasSuffix(root, ":") || strings.Contains(root, ".") && !upper.occursIn(root) && !strings.HasSuffix(s, "=")
	mayBeKey := base64.span(s) == len(s) && looksRandom(s) && (root != "" || upper.occursIn(s))
	return isFile || hasSlash && (isRooted || !upper.occursIn(s) && !strings.ContainsAny(s, "+=")) && !mayBeKey && !strings.Contains(s, "\n")
}

// isPath is like the function isPath, but stricter if the value's name suggests a password. The
// passwords fig.tree.lamp and p@ss/w0rd would otherwise pass for paths.
func (v value) isPath() bool {
	s := v.text
	isMadeUp := namesPassword(v.name) || strings.HasSuffix(strings.ToLower(v.name), "secret")
	if isPath := isPath(s); !isPath || !isMadeUp || strings.Contains(s, "://") {
		return isPath
	}
	return !hasPasswordSymbol(s) && (strings.ContainsAny(s, `/\`) || extensions.has(strings.TrimPrefix(path.Ext(s), ".")))
}

// isReference reports whether the value refers to content that is stored elsewhere. Examples are $KEY,
// ${KEY}, $(cat key), %KEY%, %s, @key, {key} and <key>. A password such as $ummer2026 starts with the
// same symbol, but is not a reference.
func (v value) isReference() bool {
	s := v.text
	if strings.Contains(s, "${") || strings.Contains(s, "{{") || strings.Contains(s, "#{") || hasFormatVerb(s) {
		return true
	}
	switch s[0] {
	case '{', '<', '[', '(', '=', '>', '-':
		return !looksRandom(s[1:]) && !strings.HasPrefix(s, `{"`) && !hasPasswordSymbol(s) || strings.HasSuffix(s, ">")
	case '$', '%', '@', '!', '&', '*', ':':
	default:
		return false
	}
	sigil, body := s[:1], strings.TrimLeft(s, s[:1]+"$")
	name := body[:dotted.span(body)]
	rest := body[len(name):]
	switch {
	case name == "": // as in $(cat key) or %(key)s
		return rest == "" || strings.ContainsAny(rest[:1], `([{*&/\ `) && (rest[0] == '(' || !looksRandom(rest))
	case sigil == "$" && digit.span(body) == len(body) && len(body) <= 2: // a script's argument, such as $1
		return true
	case !isName(name), (v.isLiteral || v.endsLine) && digit.occursIn(name) && lower.occursIn(name) && !strings.ContainsAny(name, "_-") && rest == "":
		return false
	case rest == "": // % and ! need a closing sign, as in %KEY%, but in code !name is a negation
		return sigil != "%" && (sigil != "!" || !v.isLiteral)
	case rest[0] == '(' && digit.has(s[len(s)-1]) && strings.Contains(rest, ")"): // a function call would not end in a digit
		return false
	case rest[0] == s[0]:
		return strings.Trim(rest, sigil) == "" && sigil != "$" || !lower.occursIn(name) || strings.Contains(name, "_")
	}
	return strings.ContainsAny(rest[:1], "([{ ") || strings.ContainsAny(rest[:1], `/\:>)]},;|?=+`) && !looksRandom(rest) && !strings.ContainsAny(rest, "!#^")
}

// hasFormatVerb reports whether s has a printf verb, such as %s, with no letter or digit right after it.
func hasFormatVerb(s string) bool {
	for i := range len(s) - 1 {
		if s[i] == '%' && strings.IndexByte("svqd", s[i+1]) >= 0 && (i+2 == len(s) || !alphanumeric.has(s[i+2])) {
			return true
		}
	}
	return false
}

// isName reports whether s uses digits only in the way that identifiers do, as in oauth2, sha256 and
// S3_KEY_2026. Passwords use digits in place of letters, as in s3cret, or end in an arbitrary number, as
// in Summer99.
func isName(s string) bool {
	if strings.Contains(s, "_") && (!lower.occursIn(s) || !upper.occursIn(s)) {
		return true
	}
	for i := 0; i < len(s); i++ {
		number := s[i : i+digit.span(s[i:])]
		if number == "" {
			continue
		}
		isVersion := i > 0 && s[i-1]|0x20 == 'v'
		i += len(number)
		isUsual := usualNumbers.has(number) || len(number) == 1 && isVersion
		if !isUsual || i == len(number) || len(number) == 1 && lower.span(s[i:]) > 0 {
			return false
		}
	}
	return !looksRandom(s)
}

// isCode reports whether a value without quotes is an expression: a call, an index, a field or a name.
func (v value) isCode() bool {
	s := v.text
	name := s[:dotted.span(s)]
	rest := s[len(name):]
	isSecretsName := letter.has(s[0]) && upper.occursIn(name) && namesSecret(name)
	switch {
	case strings.HasSuffix(s, "()"):
		return true
	case rest != "":
		// A password such as Tr(ub4dor&3 has a bracket too, but also has symbols that a call would not have.
		opens := strings.ContainsAny(rest[:1], "([{<)]:?>")
		isCall := opens && (!strings.ContainsAny(rest, "#@^~$&!%") || !digit.occursIn(rest) || strings.Contains(name, "."))
		isCode := isCall && !looksRandom(name) || !digit.occursIn(s) && !strings.ContainsAny(rest, "#@^~$!%") && !looksRandom(s) ||
			isSecretsName && (opens || !hasPasswordSymbol(s) && lower.has(s[0]) && !v.isLiteral)
		return isCode && (!v.isLiteral || namesSecret(s) || strings.ContainsAny(s, "(["))
	}
	first, _, hasDot := strings.Cut(s, ".")
	last := s[strings.LastIndexByte(s, '.')+1:]
	switch {
	case hasDot && receivers.has(strings.ToLower(first)) && !looksRandom(s):
		return true
	case v.isLiteral: // as in API_KEY=apiKey
		return isSecretsName && (isVariable(last) || strings.Contains(squash(v.name), squash(last)))
	case v.endsLine && !v.isStatement && namesPassword(v.name) && strings.Count(s, ".") >= 2 && !namesSecret(last) && last != "value": // as in fig.tree.lamp
		return false
	case v.endsLine && v.doubt == none && !isName(s):
		return false
	}
	endsInDigit := digit.has(s[len(s)-1])
	return isSecretsName || !looksRandom(s) && !digit.has(s[0]) && (hasDot && (!endsInDigit || namesSecret(last) && isName(s)) || isCamel(s) && !endsInDigit || isVariable(s))
}

// squash returns a name in lower case and without its _ and -.
func squash(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

// isRegexp reports whether s has a part that is common in regular expressions and rare in secrets.
func isRegexp(s string) bool {
	return strings.Contains(s, `\x0`) || strings.Contains(s, "[") && (strings.Contains(s, "a-z") || strings.Contains(s, "A-Z") || strings.Contains(s, "0-9"))
}

// isDependency reports whether the value says which release of a package to use, as in
// "next-auth": "^5.0.0-beta.2".
func (v value) isDependency() bool {
	s := v.text
	protocol, _, hasProtocol := strings.Cut(s, ":")
	if isVersion(s) || hasProtocol && (protocols.has(protocol) || isVersion(s[strings.LastIndexByte(s, ':')+1:])) {
		return true
	}
	if namesPassword(v.name) || upper.occursIn(v.name) {
		return false
	}
	source, _, _ := strings.Cut(s, "#")
	owner, repo, isRepo := strings.Cut(source, "/")
	tag, _, _ := strings.Cut(s, "-")
	return releaseTags.has(tag) && !looksRandom(s) || isRepo && base64URL.span(owner) == len(owner) && dotted.span(repo) == len(repo) && !looksRandom(source)
}

// isVersion reports whether s is a version or a range of versions, such as 1.2.3rc1 or >=2 <4.
func isVersion(s string) bool {
	number := strings.TrimLeft(s, "^~<>=![(v ")
	size := digit.span(number)
	rest := number[size:]
	if size == 0 || size > len("20260101") || strings.ContainsAny(strings.ReplaceAll(rest, "!=", ""), "!$%&") {
		return false
	}
	if minor, ok := strings.CutPrefix(rest, "."); ok {
		size = digit.span(minor)
		return size > 0 && size <= len("20260101") && (size == len(minor) || !letter.has(minor[size]) || !upper.occursIn(minor) && len(minor) < 12) ||
			strings.HasPrefix(minor, "*") || strings.HasPrefix(minor, "x") && alphanumeric.span(minor) == 1
	}
	return strings.HasPrefix(rest, " ||") || strings.HasPrefix(rest, " - ") || number != s && (rest == "" || strings.ContainsAny(rest[:1], " ,|"))
}
