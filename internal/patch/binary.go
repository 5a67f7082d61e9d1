package patch

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"
	"strings"

	"github.com/klauspost/compress/zlib"

	"github.com/cstream/cstream/decode/wire"
)

// hashOf returns the hash by which a run's repository names its objects. A log of format 3 shows
// that only in the length of its commit.
func hashOf(r *wire.Record) func() hash.Hash {
	if r != nil && (r.ObjectFormat == "sha256" || len(r.Commit) == 2*sha256.Size) {
		return sha256.New
	}
	return sha1.New
}

// blobID names a content as git does, which checks it before it applies a binary patch.
func blobID(s side, h hash.Hash) string {
	if s.mode == "" {
		return strings.Repeat("0", 2*h.Size())
	}
	h.Write(fmt.Appendf(nil, "blob %d\x00%s", len(s.content), s.content))
	return hex.EncodeToString(h.Sum(nil))
}

// literal returns a whole content as one part of a binary patch: deflated, in lines that
// each start with a letter for their size.
func literal(content string) string {
	const sizes = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	var deflated bytes.Buffer
	w := zlib.NewWriter(&deflated)
	_, _ = w.Write([]byte(content)) // a Buffer takes everything
	_ = w.Close()

	text := fmt.Appendf(nil, "literal %d\n", len(content))
	for line := range slices.Chunk(deflated.Bytes(), len(sizes)) {
		text = append(appendBase85(append(text, sizes[len(line)-1]), line), '\n')
	}
	return string(text) + "\n"
}

// appendBase85 uses git's own digits, and pads the last group of four bytes.
func appendBase85(dst, data []byte) []byte {
	const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
	for group := range slices.Chunk(data, 4) {
		var padded [4]byte
		copy(padded[:], group)
		n := binary.BigEndian.Uint32(padded[:])
		for place := uint32(85 * 85 * 85 * 85); place > 0; place /= 85 {
			dst = append(dst, digits[n/place%85])
		}
	}
	return dst
}
