package mask_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render/mask"
)

func TestASecretIsMaskedWhereverDeltasCutIt(t *testing.T) {
	const read = `{"type":"tool_call","subtype":"completed","tool_call":{"readToolCall":{"result":{"success":{"content":"DB_PASSWORD=damson-gin-1999\n"}}}}}`
	text := "Use ghp_" + strings.Repeat("a1B2", 9) + ", quince-jelly-7 or damson-gin-1999 at https://me:pear@host/."
	const want = "Use ***, *** or *** at https://me:***@host/."
	for _, delta := range []string{
		`{"type":"assistant","message":{"content":[{"type":"text","text":%q}]},"timestamp_ms":1}`,
		`{"type":"thinking","subtype":"delta","text":%q}`,
		`{"type":"stream_event","event":{"type":"content_block_delta","delta":{"type":"text_delta","text":%q}}}`,
	} {
		for first := range len(text) {
			for second := first; second < len(text); second += 7 {
				stream := read + fmt.Sprintf(strings.Repeat("\n"+delta, 3), text[:first], text[first:second], text[second:])
				m := mask.New([]string{"SHOP_TOKEN=quince-jelly-7"})
				events := dedup.OnError(dedup.Borrow(decode.NewDecoder(strings.NewReader(stream))), func(err error) { t.Fatal(err) })
				var got []byte
				for ev := range m.Events(events) {
					got = append(append(got, ev.Text...), ev.Thought...)
					if ev.Message != nil && string(ev.Message.Text) != want {
						t.Fatalf("the message is %q", ev.Message.Text)
					}
				}
				if string(got) != want {
					t.Fatalf("cut at %d and %d: got %q", first, second, got)
				}
			}
		}
	}
}
