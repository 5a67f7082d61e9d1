package rawjson

import "github.com/cstream/cstream/internal/vector"

// A Text is some JSON, with the marks by which its strings are passed. The zero value is empty.
type Text struct {
	src   []byte
	marks vector.Marks
}

// Load starts on a new text.
func (t *Text) Load(src []byte) {
	t.src = src
	t.marks.Set(src)
}

// ValidUTF8 reports whether the text is that.
func (t *Text) ValidUTF8() bool { return t.marks.ValidUTF8(t.src) }

// StringEnd passes the string that starts at a place.
func (t *Text) StringEnd(i int) (end int, err error) {
	for src := t.src; ; {
		switch i = t.marks.Stops.Next(i + 1); {
		case i == len(src):
			return 0, ErrUnclosed
		case src[i] == '"':
			return i + 1, nil
		case src[i] < ' ':
			return 0, ErrControl
		case src[i] == 'u' && len(src)-i < len("u0000"):
			return 0, ErrUnclosed
		case unescaped[src[i]] == 0 && codeUnit(src[i-1:]) < 0:
			return 0, ErrEscape
		}
	}
}
