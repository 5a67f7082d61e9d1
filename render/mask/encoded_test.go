package mask

import (
	b64 "encoding/base64"
	"strings"
	"testing"

	"github.com/cstream/cstream/dedup"
)

func TestAFileInBase64IsMaskedInItsOwnEncoding(t *testing.T) {
	line := func(content, checksum string) string {
		return `{"type":"record","source":"cstream","content_checksum":"` + checksum + `","after_base64":"` + b64.StdEncoding.EncodeToString([]byte(content)) + `"}`
	}
	wide := func(text string) string { return strings.Join(strings.Split(text, ""), "\x00") }
	for name, c := range map[string]change{
		"Latin-1":       {"# th\xe9\nPASSWORD=pr\xe9-Jam42x\n", "# th\xe9\nPASSWORD=***\n"},
		"binary":        {"\x00\x01" + github + "\x00", "\x00\x01***\x00"},
		"known value":   {"\x00密码是一二三四五六\x00", "\x00***\x00"},
		"little-endian": {"\xff\xfe" + wide("PASSWORD=plum7Jam42x\n") + "\x00", "\xff\xfe" + wide("PASSWORD=***\n") + "\x00"},
		"big-endian":    {"\xfe\xff\x00" + wide("PASSWORD=plum7Jam42x\n"), "\xfe\xff\x00" + wide("PASSWORD=***\n")},
		"no secret":     {"th\xe9 vert\n", ""},
	} {
		text, want := line(c.text, "0badcafe"), line(c.want, stars)
		if c.want == "" {
			want = text
		}
		if got := string(testMasker().JSON([]byte(text))); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestAFileInBase64TeachesItsSecrets(t *testing.T) {
	content := b64.StdEncoding.EncodeToString([]byte("# th\xe9\nPASSWORD=plum7Jam42x\n"))
	m := New(nil)
	line := new(dedup.Line)
	line.JSON = []byte(`{"type":"record","after_base64":"` + content + `"}`)
	m.learnEvent(&dedup.Event{Kind: dedup.Original, Original: line})
	check(t, m, "use plum7Jam42x", "use ***")
}
