package display

import "io"

// A Sink is a writer that remembers its first error in Err, and writes nothing after an error.
type Sink struct {
	W   io.Writer
	Err error
}

// Write writes b.
func (s *Sink) Write(b []byte) {
	if s.Err == nil && len(b) > 0 {
		_, s.Err = s.W.Write(b)
	}
}

// Print writes the parts, one after another.
func (s *Sink) Print(parts ...string) {
	for _, part := range parts {
		if s.Err == nil && part != "" {
			_, s.Err = io.WriteString(s.W, part)
		}
	}
}
