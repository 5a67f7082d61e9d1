package mask

// filterWidth is how many bytes of a secret's start the filter looks at.
const filterWidth = 3

// A filter is a set of hashes of how secrets start. It rules out nearly every
// position of a text, so that the rules run at only a few.
type filter [1 << 16 / 64]uint64

func (f *filter) add(start string) {
	h := hash(uint32(start[0])<<16 | uint32(start[1])<<8 | uint32(start[2]))
	f[h/64] |= 1 << (h % 64)
}

// next returns the first position in text[from:to] where a secret may start,
// or else to. Positions too near the end of text to tell are not ruled out.
func (f *filter) next(text string, from, to int) int {
	text = text[from:min(to+filterWidth-1, len(text))]
	if len(text) < filterWidth {
		return from
	}
	window := uint32(text[0])<<8 | uint32(text[1])
	for i := filterWidth - 1; i < len(text); i++ {
		window = window<<8 | uint32(text[i])
		h := hash(window)
		if f[h/64]&(1<<(h%64)) != 0 {
			return from + i - (filterWidth - 1)
		}
	}
	return from + len(text) - (filterWidth - 1)
}

// hash mixes the low three bytes of window. The factor's low byte is zero,
// which shifts the fourth byte out.
func hash(window uint32) uint16 { return uint16(window * 0x9E377900 >> 16) }
