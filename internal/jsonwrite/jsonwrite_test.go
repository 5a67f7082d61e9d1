package jsonwrite

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
)

func TestEveryCharacterIsQuotedAtEveryPlace(t *testing.T) {
	for place := range 20 {
		for r := range rune(0x100) {
			text := strings.Repeat("é", place/2) + strings.Repeat("x", place%2) + string(r) + "and the rest"
			var got string
			if quoted := AppendQuoted(nil, text); json.Unmarshal(quoted, &got) != nil || got != text {
				t.Fatalf("%q became %s", text, quoted)
			}
		}
	}
}

func TestATimeIsInUTCWithMilliseconds(t *testing.T) {
	got := string(AppendTime(AppendTime(nil, time.Date(2026, 1, 2, 3, 4, 5, 67_900_000, time.FixedZone("", 3600))), time.UnixMilli(120)))
	if got != `"2026-01-02T02:04:05.067Z""1970-01-01T00:00:00.120Z"` {
		t.Errorf("got %s", got)
	}
}
