// Package dialecttest has helpers for the tests of the dialects.
package dialecttest

import (
	"strings"
	"testing"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
)

// Replay decodes the lines of a stream, and returns its calls and runs in the order they ended.
func Replay(t *testing.T, lines ...string) (calls []*dedup.Call, runs []*dedup.Run) {
	t.Helper()
	for ev, err := range dedup.Events(decode.NewDecoder(strings.NewReader(strings.Join(lines, "\n")))) {
		switch {
		case err != nil:
			t.Fatal(err)
		case ev.Kind == dedup.CallEnded:
			calls = append(calls, ev.Call)
		case ev.Kind == dedup.RunEnded:
			runs = append(runs, ev.Run)
		}
	}
	return calls, runs
}
