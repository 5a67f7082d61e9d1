package render_test

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render"
)

func TestOnlyASlowCallGetsALineWhileItRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := io.Pipe()
		go func() {
			for _, took := range []time.Duration{9 * time.Second, time.Minute} {
				call := `"call_id":"1","tool_call":{"shellToolCall":{"args":{"command":"sleep ` + took.String() + `"},"result":{"success":{}}}}}` + "\n"
				_, _ = io.WriteString(w, `{"type":"tool_call","subtype":"started",`+call) // a failed write shows up as wrong output
				time.Sleep(took)
				_, _ = io.WriteString(w, `{"type":"tool_call","subtype":"completed",`+call)
			}
			_ = w.Close()
		}()
		var out strings.Builder
		flushes := 0
		events := dedup.OnError(dedup.Events(decode.NewDecoder(r)), func(err error) { t.Error(err) })
		err := render.Watch(&out, events, render.Options{SlowCall: 10 * time.Second, Flush: func() { flushes++ }})
		const want = "  ok     shell  sleep 9s\n  running shell  sleep 1m0s  for 10s\n  ok     shell  sleep 1m0s\n"
		if err != nil || !strings.HasPrefix(out.String(), want) || flushes != 1 {
			t.Errorf("got %v and %d flushes:\n%s", err, flushes, &out)
		}
	})
}
