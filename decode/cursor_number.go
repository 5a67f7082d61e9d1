package decode

import (
	"slices"

	"github.com/cstream/cstream/decode/scan"
)

// number reads a whole number, which Cursor sometimes puts in a string.
func (p *parser) number() Int {
	if p.Peek() == '"' {
		text := p.Text()
		if n, size := scan.Digits(text); size > 0 && size == len(text) {
			return Int{n, true}
		}
		return Int{}
	}
	n, ok := p.Int()
	return Int{n, ok}
}

// milliseconds reads a number that is not negative, and drops its fraction.
func (p *parser) milliseconds() Int {
	p.Peek()
	start := p.Offset()
	n := p.number()
	if !n.Known {
		n = truncate(p.Since(start))
	}
	if n.Value < 0 {
		return Int{}
	}
	return n
}

// truncate returns the whole part of a number such as 12.5.
func truncate(number []byte) Int {
	dot := slices.Index(number, '.')
	if dot < 1 || slices.ContainsFunc(number, func(c byte) bool { return c|0x20 == 'e' }) {
		return Int{}
	}
	n, size := scan.Digits(number[:dot])
	return Int{n, size == dot}
}

// maxTime is the last millisecond of the year 9999, where RFC 3339 ends.
const maxTime = 253402300799999

func (p *parser) time() Int {
	if t := p.milliseconds(); t.Value <= maxTime {
		return t
	}
	return Int{}
}
