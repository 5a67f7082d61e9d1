package patch

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/klauspost/compress/zlib"
)

// blobID returns git's object id for a version. Git checks the id before it applies a binary patch.
func blobID(s Version, isSHA256 bool) string {
	h := sha1.New()
	if isSHA256 {
		h = sha256.New()
	}
	if s.Mode == "" {
		return strings.Repeat("0", 2*h.Size())
	}
	h.Write(fmt.Appendf(nil, "blob %d\x00%s", len(s.Content), s.Content))
	return hex.EncodeToString(h.Sum(nil))
}

// binaryLiteral returns content as a "literal" section of a binary patch. The content is deflated
// and written in base 85, in lines that each start with a letter for their size.
func binaryLiteral(content string) string {
	const sizes = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	var deflated bytes.Buffer
	w := zlib.NewWriter(&deflated)
	_, _ = w.Write([]byte(content)) // writing to a Buffer cannot fail
	_ = w.Close()

	text := fmt.Appendf(nil, "literal %d\n", len(content))
	for line := range slices.Chunk(deflated.Bytes(), len(sizes)) {
		text = append(appendBase85(append(text, sizes[len(line)-1]), line), '\n')
	}
	return string(text) + "\n"
}

// appendBase85 encodes data with git's base 85 alphabet. It pads the last group to four bytes.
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
