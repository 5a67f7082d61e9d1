package decode

// Usage is a result's usage block. A counter is known only if it is a whole
// number that is not negative.
type Usage struct {
	Raw                                             []byte // the block's JSON
	Input, Output, CacheRead, CacheWrite, Reasoning Int
}

// maxCounter leaves room to add up a run's counters in an int64.
const maxCounter = 1 << 60

func (p *parser) usage() (u Usage) {
	first, start := p.Peek(), p.Offset()
	for key := range p.Object() {
		switch string(key) {
		case "inputTokens":
			u.Input = p.counter()
		case "outputTokens":
			u.Output = p.counter()
		case "cacheReadTokens":
			u.CacheRead = p.counter()
		case "cacheWriteTokens":
			u.CacheWrite = p.counter()
		case "reasoningTokens":
			u.Reasoning = p.counter()
		default:
			p.Skip()
		}
	}
	if first != 'n' {
		u.Raw = p.Since(start)
	}
	return u
}

func (p *parser) counter() Int {
	if n, ok := p.Int(); ok && 0 <= n && n <= maxCounter {
		return Int{n, true}
	}
	return Int{}
}
