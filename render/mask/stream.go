package mask

// A Stream masks a text that arrives in pieces, even if a secret is split between pieces. However the
// text is split, the results of Add and End together equal [Masker.String] of the whole text. A Stream
// holds text back only while that text may yet turn out to be a secret.
//
// A Stream is not safe for concurrent use.
type Stream struct {
	masker   *Masker
	scanner  scanner
	text     []byte // the input, from a little before where the scanner resumes
	shown    int    // how much of text has been returned
	hiding   bool   // the last thing returned was a secret
	rescanAt int    // while much is undecided, do not scan again until text is this long
	out      []byte
}

// NewStream returns a Stream that masks a text with m.
func (m *Masker) NewStream() *Stream { return &Stream{masker: m} }

// Add takes the next piece of the text, and returns the masked text that is safe to show now. The result
// may be empty, and is valid until the next call. Add keeps no reference to piece.
func (s *Stream) Add(piece []byte) []byte {
	s.text = append(s.text, piece...)
	if len(s.text) < s.rescanAt {
		return nil
	}
	s.advance(true)
	sc := &s.scanner
	if done := min(sc.resumeAt, s.shown) - maxLookBack; done > 4*maxLookBack {
		s.text = append(s.text[:0], s.text[done:]...)
		s.shown, sc.resumeAt, sc.longValue = s.shown-done, sc.resumeAt-done, span{sc.longValue.start - done, sc.longValue.end - done}
		for i := range sc.spans {
			sc.spans[i] = span{sc.spans[i].start - done, sc.spans[i].end - done}
		}
	}
	s.rescanAt = 0
	if waiting := len(s.text) - sc.resumeAt; waiting > 8<<10 {
		s.rescanAt = len(s.text) + waiting/8
	}
	return s.out
}

// End returns the text that was still held back, masked. The result is valid until the next call. The
// Stream is then ready for a new text.
func (s *Stream) End() []byte {
	s.advance(false)
	*s = Stream{masker: s.masker, text: s.text[:0], out: s.out}
	return s.out
}

// advance sets s.out to the masked form of the text that can be decided now.
func (s *Stream) advance(isOpen bool) {
	sc := &s.scanner
	sc.index, sc.text, sc.isOpen, s.out = ruleIndex(), asString(s.text), isOpen, s.out[:0]
	s.masker.mu.Lock()
	sc.scan(s.masker)
	s.masker.mu.Unlock()
	show := func(end int) {
		if end > s.shown {
			s.out, s.shown, s.hiding = append(s.out, s.text[s.shown:end]...), end, false
		}
	}
	spans := merge(sc.spans)
	for ; len(spans) > 0 && spans[0].start <= sc.holdFrom; spans = spans[1:] {
		show(spans[0].start)
		if spans[0].end > s.shown {
			if !s.hiding {
				s.out = append(s.out, stars...)
			}
			s.shown, s.hiding = spans[0].end, true
		}
	}
	show(sc.holdFrom)
	sc.spans = append(sc.spans[:0], spans...)
}
