package mask

import "strings"

const (
	keyBegin   = "-----BEGIN "
	keyEnd     = "-----END "
	maxKeyType = 40 // of a type such as "RSA PRIVATE KEY"

	// A key's lines may come with line numbers, quotes or headers between them.
	// The key goes on while its END line or minKeyLine bytes of base64 follow
	// within maxKeyGap bytes. So one that is cut off does not hide all the rest.
	minKeyLine = 32
	maxKeyGap  = 256
)

// matchKeyHeader starts to hide a private key, if one begins at f.pos. A BEGIN
// line with nothing after it is no secret.
func (f *finder) matchKeyHeader(in *input) {
	end := keyMarkerEnd(in, f.pos, keyBegin)
	if end > 0 {
		f.matchKeyPart(in, end)
	}
}

// keyMarkerEnd returns the end of the BEGIN or END line of a private key that
// stands at i, or 0.
func keyMarkerEnd(in *input, i int, marker string) int {
	if !in.has(i, marker) {
		return 0
	}
	i += len(marker)
	keyType := in.run(i, upper|digit|blank, maxKeyType)
	i += len(keyType)
	if !strings.Contains(keyType, "PRIVATE KEY") || !in.has(i, "-----") {
		return 0
	}
	return i + len("-----")
}

// matchKeyPart hides all up to the end of the key's next part after from, or
// ends the key if there is no such part.
func (f *finder) matchKeyPart(in *input, from int) {
	f.keyAt = 0
	sawWord := false
	for i := from; i < from+maxKeyGap && !in.endsAt(i) && !in.has(i, stars); {
		end := keyMarkerEnd(in, i, keyEnd)
		if end > 0 {
			f.hideUntil = max(f.hideUntil, end)
			return
		}
		if in.has(i, `\n`) || in.has(i, `\r`) {
			i += len(`\n`)
			continue
		}
		word := in.run(i, base64, minKeyLine)
		end = i + len(word)
		hasLetter := (lower | upper).occursIn(word)
		isRestOfLine := i == from && word != ""
		isShortLine := hasLetter && !sawWord && hasNewline(in.text[from:i]) && endsKeyLine(in, end)
		if len(word) == minKeyLine || isRestOfLine || isShortLine {
			f.hideUntil, f.keyAt = max(f.hideUntil, end), end
			return
		}
		sawWord = sawWord || hasLetter
		i = max(end, i+1)
	}
}

func hasNewline(s string) bool { return strings.Contains(s, "\n") || strings.Contains(s, `\n`) }

// endsKeyLine reports whether a line of a key ends or is cut off at i.
func endsKeyLine(in *input, i int) bool {
	return in.endsAt(i) || strings.IndexByte("\r\n\\\"", in.text[i]) >= 0 || in.has(i, "...") || in.has(i, "…")
}
