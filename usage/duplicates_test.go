package usage_test

import (
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cstream/cstream/bench/gen"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/usage"
)

// admitted yields the runs that count, when each stream is an input of its own.
func admitted(streams ...string) iter.Seq[usage.PricedRun] {
	var d decode.Decoder
	for _, stream := range streams {
		d.Inputs = append(d.Inputs, decode.Input{Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(stream)), nil }})
	}
	return new(usage.Ledger).Records(dedup.OnError(dedup.Events(&d), func(error) {}))
}

func counted(streams ...string) (list []string) {
	for r := range admitted(streams...) {
		list = append(list, fmt.Sprint(r.Status, " ", r.Model, " ", r.Calls, " ", r.Tokens))
	}
	return list
}

func TestAPartOfALogAddsNothingToTheWhole(t *testing.T) {
	whole := string(gen.Stream(gen.Mixed, 3, 1))
	want := fmt.Sprint(counted(whole))
	for cut := range len(whole) - 1 {
		if whole[cut] != '\n' {
			continue
		}
		head, tail := whole[:cut+1], whole[cut+1:]
		for _, order := range [][]string{{head, whole}, {whole, head}, {tail, whole}, {whole, tail}, {head, tail, whole}} {
			if got := fmt.Sprint(counted(order...)); got != want {
				t.Fatalf("cut after byte %d: got %s, want %s", cut, got, want)
			}
		}
	}
}

func logsWithRunIdentity(t *testing.T) map[string]string {
	t.Helper()
	logs := map[string]string{"claude": string(gen.Stream(gen.Claude.WithDeltas(false), 3, 1))}
	logs["claude, with no times"] = strings.ReplaceAll(logs["claude"], `"timestamp"`, `"other"`)
	for _, name := range []string{"opencode", "pi"} {
		log, err := os.ReadFile("../testdata/cases/agents-" + name + "-fix.ndjson")
		if err != nil {
			t.Fatal(err)
		}
		logs[name] = string(log)
	}
	return logs
}

func TestTheStartOfALogAddsNothingToTheWhole(t *testing.T) {
	for name, whole := range logsWithRunIdentity(t) {
		want, head := fmt.Sprint(counted(whole)), ""
		for line := range strings.Lines(whole) {
			longer := head + line
			if name == "pi" && !strings.Contains(head, `"type":"message_end"`) || head == "" { // pi's first time is that of its prompt
				head = longer
				continue
			}
			for _, order := range [][]string{{head, whole}, {whole, head}, {longer, head, whole}} {
				if got := fmt.Sprint(counted(order...)); got != want {
					t.Fatalf("%s, cut after byte %d: got %s, want %s", name, len(head), got, want)
				}
			}
			if got := counted(head, longer); len(got) != 1 {
				t.Fatalf("%s, two parts cut after byte %d: got %s", name, len(head), got)
			}
			head = longer
		}
	}
}

func TestTheHalvesOfASplitLogHaveTheTokensOfTheWhole(t *testing.T) {
	tokens := func(streams ...string) string { return usage.Totals(admitted(streams...)).Total.String() }
	for name, whole := range logsWithRunIdentity(t) {
		head := ""
		for line := range strings.Lines(whole) {
			tail := whole[len(head):]
			if got, reversed, want := tokens(head, tail), tokens(tail, head), tokens(whole); got != want || reversed != want {
				t.Fatalf("%s, cut after byte %d: got %s, and in reverse %s, want %s", name, len(head), got, reversed, want)
			}
			head += line
		}
	}
}

func TestADeadRunKeepsItsTokensUnlessItsSecondHalfHasThem(t *testing.T) {
	const (
		begins = `{"type":"system","subtype":"init","session_id":"s","tools":[],"claude_code_version":"2.1.0","uuid":"1"}` + "\n"
		spends = `{"type":"assistant","session_id":"s","parent_tool_use_id":null,` +
			`"message":{"id":"m","content":[{"type":"text","text":"a"}],"usage":{"input_tokens":5}}}` + "\n"
		dies = `{"type":"error","source":"cstream","session_id":"s","message":"killed"}`
		ends = `{"type":"result","subtype":"success","session_id":"s","num_turns":1,"result":"Done"}`
	)
	for name, streams := range map[string][]string{
		"its log says that it died":    {begins + spends + dies, ends},
		"it lacks its start too":       {spends, ends},
		"the other part has no result": {begins + spends, strings.ReplaceAll(spends, `"m"`, `"n"`)},
	} {
		if first := slices.Collect(admitted(streams...))[0]; first.Tokens == nil || first.Tokens.Total() != 5 {
			t.Errorf("%s: the first run has the tokens %v", name, first.Tokens)
		}
	}
}

func TestTheMiddleOfAnUnfinishedLogAddsNothingToIt(t *testing.T) {
	lines := slices.Collect(strings.Lines(string(gen.Stream(gen.Mixed, 3, 1))))
	unfinished, middle := strings.Join(lines[:len(lines)-2], ""), strings.Join(lines[3:len(lines)-2], "")
	if got := counted(middle, unfinished); len(got) != 1 {
		t.Errorf("got %q", got)
	}
}

func TestTheEndOfACodexLogAddsNothingToTheWhole(t *testing.T) {
	const head = `{"type":"thread.started","thread_id":"t"}` + "\n"
	const tail = `{"type":"turn.completed","usage":{"input_tokens":700,"output_tokens":9}}` + "\n"
	for _, order := range [][]string{{head + tail, tail}, {tail, head + tail}} {
		if got := counted(order...); len(got) != 1 {
			t.Errorf("got %q", got)
		}
	}
	if got := counted(head+tail, strings.Replace(tail, "700", "701", 1)); len(got) != 2 {
		t.Errorf("with other tokens, got %q", got)
	}
}

func TestWhatIsNoPartCounts(t *testing.T) {
	const asked = `{"type":"system","subtype":"init","session_id":"s"}` + "\n" + `{"type":"user","message":"Fix it"}` + "\n"
	const logged = `{"type":"error","source":"cstream","session_id":"s","message":"No credit"}`
	const claudeInit = `{"type":"system","subtype":"init","session_id":"s","tools":[],"claude_code_version":"2.1.0",`
	const claudeResult = `{"type":"result","subtype":"success","session_id":"s","num_turns":1,"result":"Done"}`
	const thread = `{"type":"thread.started","thread_id":"019f4ae0-8022-7a92-b81a-60e25f3f1c22"}` + "\n"
	for name, streams := range map[string][]string{
		"a retry in the same file":              {asked + asked + result(1, 5), ""},
		"a run that is known to have died":      {asked + logged, asked + result(1, 5)},
		"a dead run with another prompt":        {strings.Replace(asked, "Fix", "Test", 1), asked + result(1, 5)},
		"a dead run that began at another time": {begun(1), begun(2) + result(1, 5)},
		"a dead run that Claude Code resumed":   {claudeInit + `"uuid":"1"}`, claudeInit + `"uuid":"2"}` + "\n" + claudeResult},
		"two dead runs that begin alike":        {asked, asked + `{"type":"thinking","subtype":"completed"}` + "\n" + `{"type":"retry"}`},
		"a dead resume of a thread":             {thread, thread + `{"type":"turn.completed"}`},
	} {
		if got := counted(streams...); len(got) != 2 || !strings.HasPrefix(got[0], "unfinished") {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestADeadRunHoldsBackOnlySoManyOthers(t *testing.T) {
	var many strings.Builder
	for i := range 1500 {
		many.WriteString(result(i, 5))
	}
	wholes := strings.ReplaceAll(many.String(), `{"type":"result"`, `{"type":"system","subtype":"init"}`+"\n"+`{"type":"result"`)
	if got := counted(begun(1), wholes); len(got) != 1501 || !strings.HasPrefix(got[1500], "unfinished") {
		t.Errorf("got %d runs, and last %s", len(got), got[len(got)-1])
	}
}
