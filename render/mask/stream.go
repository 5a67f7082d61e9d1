package mask

// A Stream masks a text that arrives in pieces. However the text is cut, the
// results of Add and End, joined, equal String of the whole. It holds text back
// only while that may yet turn out to be a secret.
//
// A secret that is learned meanwhile is masked in the text not yet returned.
// A Stream is for one goroutine at a time.
type Stream struct {
	masker *Masker
	finder finder
	text   []byte // the text held back, after a little that the finder looks back at
	spans  []span
	out    []byte
}

// NewStream returns a Stream at the start of a text.
func (m *Masker) NewStream() *Stream { return &Stream{masker: m} }

// Add takes the next piece and returns what can be shown now. The result is on
// loan until the next call. Add keeps no reference to piece.
func (s *Stream) Add(piece []byte) []byte {
	s.text = append(s.text, piece...)
	s.advance(input{text: asString(s.text)})
	done := s.finder.pos - maxLookBack
	if done > 0 {
		s.text = append(s.text[:0], s.text[done:]...)
		s.finder.shift(done)
	}
	return s.out
}

// End returns the rest of the text, on loan until the next call. The Stream is
// then at the start of a new text.
func (s *Stream) End() []byte {
	s.advance(input{text: asString(s.text), complete: true})
	s.text, s.finder = s.text[:0], finder{}
	return s.out
}

// advance sets s.out to the masked form of the text that can be decided now.
func (s *Stream) advance(in input) {
	from, wasHiding := s.finder.pos, s.finder.hiding
	s.spans = s.finder.find(s.masker, in, s.spans[:0])
	spans := s.spans
	if wasHiding && len(spans) > 0 && spans[0].start == from {
		// This is the rest of a secret whose stars have been returned already.
		from, spans = spans[0].end, spans[1:]
	}
	s.out = appendMasked(s.out[:0], in.text[:s.finder.pos], from, spans)
}
