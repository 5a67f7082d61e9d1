//go:build unix

package cli_test

import (
	"testing"

	"github.com/cstream/cstream/internal/testtool"
)

// sessionPrelude defines the shell function "codex FLAG...", which makes cstream start a stand-in for
// Codex. The stand-in appends a turn to its session file, with the model $MODEL and 100 input tokens. It
// runs $WORK as a tool call, and its stream reports $TOTAL as the thread's total of tokens.
const sessionPrelude = `export CODEX_HOME=$TOP/home MODEL=gpt-5.4 TOTAL=100 WORK=true; mkdir -p $CODEX_HOME/sessions/2026/10/01
cat >$TOP/codex <<'END'
#!/bin/sh
echo '{"type":"thread.started","thread_id":"t"}'
test -z "$MODEL" || cat >>$CODEX_HOME/sessions/2026/10/01/rollout-1-t.jsonl <<SESSION
{"type":"turn_context","payload":{"turn_id":"$$","model":"$MODEL"}}
{"type":"token_usage_record","timestamp":"$AT","payload":{"usage":{"input_tokens":60,"output_tokens":0}}}
{"type":"token_usage_record","timestamp":"$AT","payload":{"thread_id":"other","usage":{"input_tokens":7,"output_tokens":0}}}
{"type":"turn_context","payload":{"turn_id":"$$","model":"$MODEL"}}
{"type":"token_usage_record","timestamp":"$AT","payload":{"thread_id":"t","usage":{"input_tokens":40,"output_tokens":0}}}
SESSION
echo '{"type":"item.started","item":{"id":"1","type":"command_execution","command":"work"}}'; sh -c "$WORK" || exit 9
echo '{"type":"item.completed","item":{"id":"1","type":"command_execution","command":"work","exit_code":0,"status":"completed"}}'
echo '{"type":"turn.completed","usage":{"input_tokens":'$TOTAL',"output_tokens":0}}'
END
chmod +x $TOP/codex
codex() { cstream "$@" --agent $TOP/codex -p Work --log $LOG; }
`

var costScenes = map[string]string{
	"Codex's own model and tokens": `$TOP/codex >$TOP/first; export MODEL=gpt-5.5 TOTAL=200
		same "$(codex usage -q '[.model, .total_tokens, .cost_usd]')" '["gpt-5.5",100,0.0005]'
		same "$(field .total_tokens)" 100
		same "$(cstream usage --total -q .total_tokens $LOG $TOP/first)" 200`,
	"a run of Codex that died": `export AT=2999-01-01T00:00:00Z WORK=false; exits 9 codex text
		same "$(field '[.total_tokens, .usage_partial]')" '[100,true]'
		WORK=true TOTAL=250 $TOP/codex >$TOP/resumed; same "$(cstream usage --fail-on none -q .total_tokens $LOG $TOP/resumed | xargs)" '100 150'`,
	"a resume that died before its turn": `$TOP/codex >/dev/null; export MODEL= WORK=false; exits 9 codex text; same "$(field .total_tokens)" null`,
	"no session file, or one of another shape": `export MODEL= TOTAL=70; codex text
		echo '{"type":"token_usage_record","payload":{"usage":{"in":5}}}' >$CODEX_HOME/sessions/2026/10/01/rollout-1-t.jsonl
		export TOTAL=90; codex text; same "$(field .total_tokens | xargs)" '70 20'`,
	"lines that have times get no more": `printf '%s\n' '{"type":"system","subtype":"init","claude_code_version":"2"}' >$TOP/timed \
			'{"type":"assistant","timestamp":"2026-10-01T12:00:00Z","message":{"content":[{"type":"tool_use","id":"a","name":"Bash","input":{}}]}}'
		cstream text --tree . --log $LOG -- cat $TOP/timed || true
		grep -q tool_use $LOG; lacks '"subtype":"time"' $LOG`,
	"times": `export WORK='sleep 0.2'; live=$(codex tools -q .duration_ms); test "$live" -gt 0
		same "$(cstream tools -q .duration_ms $LOG)" "$live"; same "$(field '.wall_ms >= 200 and .tool_ms > 0 and .started_at != null')" true
		sed -E '/"subtype":"start"/s/"time":"[^"]*"/"time":"2026-10-01T12:00:00Z"/; /"subtype":"end"/s/"time":"[^"]*"/"time":"2026-10-01T12:01:07Z"/
			s/"turn.completed"/"result","subtype":"success","session_id":"t","duration_ms":5/' $LOG >$TOP/slow
		for view in '' usage 'usage --by agent' runs report; do exits 0 cstream $view $TOP/slow; says 1m07s; done
		same "$(cstream usage -q '[.duration_ms, .wall_ms, .started_at]' $TOP/slow)" '[5,67000,"2026-10-01T12:00:00.000Z"]'`,
}

func TestCostAndTimeOfRecordedRuns(t *testing.T) {
	testtool.Need(t, "git")
	for name, script := range costScenes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newSite(t, t.TempDir(), "").sh("tree", undoPrelude+checkPrelude+sessionPrelude+script)
		})
	}
}
