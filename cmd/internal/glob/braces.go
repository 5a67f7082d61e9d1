package glob

// expandBraces returns the alternatives of a valid glob. For example, {a,b/c} gives a and b/c.
func expandBraces(glob string) (globs []string) {
	before, rest, found := cutOutside(glob, '{')
	if !found {
		return []string{glob}
	}
	choices, after, _ := cutOutside(rest, '}')
	for hasMore := true; hasMore; {
		var choice string
		choice, choices, hasMore = cutOutside(choices, ',')
		globs = append(globs, expandBraces(before+choice+after)...)
	}
	return globs
}

// cutOutside is like strings.Cut, but skips any separator that is escaped or is inside braces or brackets.
func cutOutside(glob string, separator byte) (before, after string, found bool) {
	depth, inBrackets := 0, false
	for i := 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case c == '\\':
			i++
		case inBrackets || c == '[':
			inBrackets = c != ']'
		case c == separator && depth == 0:
			return glob[:i], glob[i+1:], true
		case c == '{':
			depth++
		case c == '}':
			depth--
		}
	}
	return glob, "", false
}
