package mask

// A Stream masks a text that arrives in pieces. However the text is cut, the
// results of Add and End, joined, equal String of the whole. It holds text back
// only while that may yet turn out to be a secret.
//
// A Stream is for one goroutine at a time.
type Stream struct {
	masker  *Masker
	scanner scanner
	text    []byte // from a little before where the scanner is to resume
	shown   int    // how much of that has been returned
	hiding  bool   // the last thing returned was a secret
	retry   int    // the length of text at which a long wait is worth another scan
	out     []byte
}

// NewStream returns a Stream at the start of a text.
func (m *Masker) NewStream() *Stream { return &Stream{masker: m} }

// Add takes the next piece and returns what can be shown now. The result is on
// loan until the next call. Add keeps no reference to piece.
func (s *Stream) Add(piece []byte) []byte {
	if s.text = append(s.text, piece...); len(s.text) < s.retry {
		return nil
	}
	s.advance(true)
	sc := &s.scanner
	if done := min(sc.resume, s.shown) - maxLookBack; done > 4*maxLookBack {
		s.text = append(s.text[:0], s.text[done:]...)
		s.shown, sc.resume, sc.long = s.shown-done, sc.resume-done, span{sc.long.start - done, sc.long.end - done}
		for i := range sc.spans {
			sc.spans[i] = span{sc.spans[i].start - done, sc.spans[i].end - done}
		}
	}
	s.retry = 0
	if waiting := len(s.text) - sc.resume; waiting > 8<<10 {
		s.retry = len(s.text) + waiting/8
	}
	return s.out
}

// End returns the rest of the text, on loan until the next call. The Stream is
// then at the start of a new text.
func (s *Stream) End() []byte {
	s.advance(false)
	*s = Stream{masker: s.masker, text: s.text[:0], out: s.out}
	return s.out
}

// advance sets s.out to the masked form of the text that can be decided now.
func (s *Stream) advance(isOpen bool) {
	sc := &s.scanner
	sc.index, sc.text, sc.isOpen, s.out = rules(), asString(s.text), isOpen, s.out[:0]
	s.masker.mu.Lock()
	sc.scan(s.masker)
	s.masker.mu.Unlock()
	show := func(end int) {
		if end > s.shown {
			s.out, s.shown, s.hiding = append(s.out, s.text[s.shown:end]...), end, false
		}
	}
	spans := merge(sc.spans)
	for ; len(spans) > 0 && spans[0].start <= sc.hold; spans = spans[1:] {
		if show(spans[0].start); spans[0].end > s.shown {
			if !s.hiding {
				s.out = append(s.out, stars...)
			}
			s.shown, s.hiding = spans[0].end, true
		}
	}
	show(sc.hold)
	sc.spans = append(sc.spans[:0], spans...)
}
