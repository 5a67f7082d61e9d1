package mask

// A span is the range of bytes text[start:end].
type span struct{ start, end int }

// A finder moves through a text and decides for each byte whether to hide it.
// It tries the rules inside secrets too, since another may start there. No rule
// reads the same bytes ahead without limit, so the time is linear.
type finder struct {
	pos       int   // the first byte that is not decided
	hiding    bool  // the byte before pos is hidden
	hideUntil int   // the bytes before this one are hidden
	hideWhile class // bytes are hidden while one of these classes goes on
	label     label // the last label seen
	valueAt   int   // where that label's value starts, if not 0
	keyAt     int   // where a private key may go on, if not 0
}

// find appends the secrets from f.pos on to spans, in order and apart. It stops
// at the end of the text, or at the first byte that more text has to decide.
func (f *finder) find(m *Masker, in input, spans []span) []span {
	m.mu.RLock()
	defer m.mu.RUnlock()
	for f.pos < len(in.text) {
		if !f.hiding && f.keyAt == 0 && f.valueAt == 0 {
			f.pos = m.starts.next(in.text, f.pos, len(in.text))
			if in.complete && len(in.text)-f.pos < filterWidth {
				f.pos = len(in.text)
				break
			}
		}
		next := *f
		next.step(m, &in)
		if in.needsMore {
			break
		}
		switch {
		case next.hiding && f.hiding && len(spans) > 0:
			spans[len(spans)-1].end = next.pos
		case next.hiding:
			spans = append(spans, span{f.pos, next.pos})
		}
		*f = next
	}
	return spans
}

// step decides the byte at f.pos and passes it. If that sets in.needsMore, the
// caller must discard f.
func (f *finder) step(m *Masker, in *input) {
	i := f.pos
	if i > 0 && i == f.valueAt {
		f.matchValue(in)
	}
	if i > 0 && i == f.keyAt {
		f.matchKeyPart(in, i)
	}
	if m.starts.next(in.text, i, i+1) == i {
		f.hideUntil = max(f.hideUntil, m.known.match(in, i))
		f.matchKeyHeader(in)
		f.matchLabel(in)
		if f.atWordStart(in) {
			f.hideWhile |= matchToken(in, i)
		}
	}
	f.hideWhile &= classes[in.text[i]]
	if f.hideWhile != 0 && in.text[i] == '.' {
		// Dots at the end of a token belong to the sentence.
		after := i + len(in.run(i, dot, len("....")))
		if in.endsAt(after) {
			f.hideWhile = 0
		} else {
			f.hideWhile &= classes[in.text[after]]
		}
	}
	f.hiding = i < f.hideUntil || f.hideWhile != 0
	f.pos++
}

// maxLookBack is how far before its position a finder reads.
const maxLookBack = 32

// before returns the text that a rule may look back at.
func (f *finder) before(in *input) string {
	return in.text[max(0, f.pos-maxLookBack):f.pos]
}

// atWordStart reports whether a word may start at f.pos. One may after a
// secret, as it would after the *** that replaces it.
func (f *finder) atWordStart(in *input) bool {
	before := f.before(in)
	return f.hiding || before == "" || !alphanumeric.has(before[len(before)-1]) || endsInEscape(before)
}

// shift adjusts f to a text that has lost its first n bytes.
func (f *finder) shift(n int) {
	f.pos -= n
	f.hideUntil = max(0, f.hideUntil-n)
	f.valueAt = max(0, f.valueAt-n)
	f.keyAt = max(0, f.keyAt-n)
}
