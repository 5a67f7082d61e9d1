package opencode_test

import (
	"testing"

	"github.com/cstream/cstream/decode/internal/dialect/dialecttest"
)

func TestOnlyASubagentThatRanMakesTheUsagePartial(t *testing.T) {
	const start = `{"type":"step_start","sessionID":"s"}`
	const finish = `{"type":"step_finish","sessionID":"s","part":{"reason":"stop","tokens":{"input":5,"output":2,"cache":{"read":0,"write":0}}}}`
	for part, want := range map[string]bool{
		`{"tool":"task","state":{"status":"completed"}}`:                                     true,
		`{"tool":"task","state":{"status":"error","error":"The user has specified a rule"}}`: false,
		`{"tool":"patch","state":{"status":"completed"}}`:                                    false,
	} {
		_, runs := dialecttest.Replay(t, start, `{"type":"tool_use","sessionID":"s","part":`+part+`}`, finish)
		if got := runs[0].Usage.Incomplete; got != want {
			t.Errorf("after %s, Incomplete is %v", part, got)
		}
	}
}
