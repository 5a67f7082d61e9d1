package dedup_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/cstream/cstream/bench/gen"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
)

func events(lines ...string) iter.Seq[*dedup.Event] {
	return dedup.OnError(dedup.Events(decode.NewDecoder(strings.NewReader(strings.Join(lines, "\n")))), func(error) {})
}

// assistant returns an assistant line. text must already be escaped for JSON, and more holds any extra
// members.
func assistant(text, more string) string {
	return `{"type":"assistant","message":{"content":[{"type":"text","text":"` + text + `"}]}` + more + `}`
}

func delta(text string) string { return assistant(text, `,"timestamp_ms":1`) }
func flush(text string) string { return assistant(text, `,"timestamp_ms":1,"model_call_id":"m"`) }
func result(text string) string {
	return `{"type":"result","subtype":"success","result":"` + text + `"}`
}

func call(subtype, id, tool, body string) string {
	return fmt.Sprintf(`{"type":"tool_call","subtype":%q,"call_id":%q,"tool_call":{"%sToolCall":%s}}`, subtype, id, tool, body)
}

func in(session, event string) string { return `{"session_id":"` + session + `",` + event[1:] }

const (
	start = `{"type":"system","subtype":"init","cwd":"/w"}`
	retry = `{"type":"retry","subtype":"starting"}`
)

// story summarizes the events as one string, with an entry for each message, call and run that ends.
func story(events iter.Seq[*dedup.Event]) string {
	var parts []string
	for ev := range events {
		switch ev.Kind {
		case dedup.MessageEnded:
			parts = append(parts, fmt.Sprintf("%q", ev.Message.Text))
		case dedup.CallEnded:
			parts = append(parts, fmt.Sprintf("(%s %s)", ev.Call.Target, ev.Call.Status))
		case dedup.RunEnded:
			parts = append(parts, ev.Run.SessionID+":"+string(ev.Run.Status))
		}
	}
	return strings.Join(parts, " ")
}

func TestStories(t *testing.T) {
	read := func(path string) string { return `{"args":{"path":"` + path + `"}}` }
	const ok = `{"result":{"success":{}}}`
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"the end of input lets a waiting piece through": {[]string{delta("ha"), delta("ha")}, `"haha" :unfinished`},
		"a new start drops it":                          {[]string{start, delta("ha"), delta("ha"), start}, `"ha" :unfinished :unfinished`},
		"an empty delta lets it through":                {[]string{delta("ha"), delta("ha"), delta(""), retry}, `"haha" :unfinished`},
		"a piece that repeats the whole run":            {[]string{flush("a"), delta("b"), delta("ab"), retry}, `"a" "b" :unfinished`},
		"a flush again after its message closed":        {[]string{delta("a"), flush("a"), assistant("a", "")}, `"a" :unfinished`},
		"a result that says more":                       {[]string{flush("a"), result("ab")}, `"a" "b" :success`},
		"half a character, and no other":                {[]string{delta(`a\ud83c`), delta("b"), delta(`\ud83c`)}, "\"a\ufffdb\ufffd\" :unfinished"},
		"half a character, and the rest in the flush":   {[]string{delta(`a\ud83c`), flush(`a🌱`)}, `"a🌱" :unfinished`},
		"a subtype other than success":                  {[]string{`{"type":"result","subtype":"error_max_turns"}`}, `:error`},
		"null fields are absent":                        {[]string{delta("a"), assistant("b", `,"timestamp_ms":2,"model_call_id":null`)}, `"ab" :unfinished`},
		"a repeated result without a session":           {[]string{in("s", start), result("a"), result("a")}, `"a" s:success`},
		"another result is another run":                 {[]string{result("a"), result("b")}, `"a" :success "b" :success`},
		"a session id that comes late":                  {[]string{start, in("s", flush("a")), in("s", result("a"))}, `"a" s:success`},
		"a completion at the start of a log":            {[]string{call("completed", "1", "read", ok)}, `( ok) :unfinished`},
		"a start that is sent again": {
			[]string{call("started", "1", "read", read("a")), call("started", "1", "read", `{"args":{}}`), call("completed", "1", "read", ok)},
			`(a ok) :unfinished`},
		"open calls end in the order they began": {
			[]string{call("started", "9", "read", read("a")), call("started", "1", "read", read("b")), call("started", "5", "read", read("c")), result("")},
			`(a unfinished) (b unfinished) (c unfinished) :success`},
		"calls without ids pair by tool": {
			[]string{call("started", "", "read", read("a")), call("started", "", "ls", read("b")), call("completed", "", "read", ok), call("started", "", "ls", read("c"))},
			`(a ok) (b unfinished) (c unfinished) :unfinished`},
		"one call id in two runs": {
			[]string{in("x", call("started", "1", "read", read("a"))), in("y", call("started", "1", "read", read("b"))), in("x", call("completed", "1", "read", ok))},
			`(a ok) x:unfinished (b unfinished) y:unfinished`},
		"arguments that only the query has": {
			[]string{start, `{"type":"interaction_query","query":{"webSearchRequestQuery":{"args":{"searchTerm":"frost","toolCallId":"1"}}}}`,
				`{"type":"interaction_query","query":{"webFetchRequestQuery":{"args":{"url":"u"},"toolCallId":"2"}}}`,
				call("completed", "1", "webSearch", `{"result":{"rejected":{}}}`)},
			`(frost denied) :unfinished`},
		"a flush that ends with the only piece": {[]string{delta("safe"), flush("not safe")}, `"not safe" :unfinished`},
		"an empty flush takes nothing away":     {[]string{delta("a"), delta("b"), flush("")}, `"ab" :unfinished`},
		"a lost delta before an unmarked flush": {[]string{delta("It is "), delta("safe."), delta("It is NOT safe."), retry}, `"It is NOT safe." :unfinished`},
		"a lost flush before a retry":           {[]string{delta("It is "), delta("safe enough."), retry}, `"It is safe enough." :unfinished`},
	} {
		if got := story(events(c.lines...)); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}

func TestAnswers(t *testing.T) {
	started, orphan := call("started", "1", "read", "{}"), call("completed", "2", "read", "{}")
	plan := `{"type":"interaction_query","query":{"createPlanRequestQuery":{"args":{"plan":"p"}}}}`
	for want, lines := range map[string][]string{
		`"b" "c" :success`: {flush("a"), started, flush("b"), flush("c"), result("")},
		`"b" :success`:     {flush("a"), flush("b"), started, flush(`\n`), started, result("")},
		`"c" :success`:     {flush("a"), orphan, flush("c"), result("")},
		`"p" "d" :success`: {flush("a"), plan, call("started", "3", "createPlan", `{"args":{"plan":"p"}}`), flush("d"), result("")},
		`:unfinished`:      {flush("a")},
	} {
		if got := story(dedup.Answers(events(lines...))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAWarmStreamDoesNotAllocateForDeltasOrThinking(t *testing.T) {
	thinking := `{"type":"thinking","subtype":"delta","text":"hm\n","timestamp_ms":1}`
	noAllocations(t, start, thinking+"\n"+delta(` a`)+"\n"+delta(`\"b`), result(""))
	thinking = strings.NewReplacer("text_", "thinking_", `"text"`, `"thinking"`).Replace(claudeDelta(`hm\n`))
	noAllocations(t, claudeInit, thinking+"\n"+claudeDelta(` a`)+"\n"+claudeDelta(`\"b`), claudeResult("", ""))
}

func noAllocations(t *testing.T, first, turn, last string) {
	t.Helper()
	const count = 5000
	run := first + "\n" + strings.Repeat(turn+"\n", count) + last + "\n"
	allocations := func() float64 {
		next, stop := iter.Pull2(dedup.Borrow(decode.NewDecoder(io.MultiReader(strings.NewReader(run), strings.NewReader(run)))))
		defer stop()
		skipTo := func(kind dedup.Kind, times int) {
			for times > 0 {
				ev, err, ok := next()
				if err != nil || !ok {
					t.Fatal("the stream ended early: ", err)
				}
				if ev.Kind == kind {
					times--
				}
			}
		}
		skipTo(dedup.RunStarted, 2)
		return testing.AllocsPerRun(1, func() { skipTo(dedup.Thinking, count/2) })
	}
	// The runtime makes a stray allocation now and then, so take the lowest of three counts. An
	// allocation by this package would show in all three.
	if n := min(allocations(), allocations(), allocations()); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestEventsAreSafeToKeep(t *testing.T) {
	stream := gen.Stream(gen.Mixed.WithDeltas(true), 1, 50_000)
	describe := func(ev *dedup.Event) string {
		text := fmt.Sprintf("%v %q %q %q", ev.Kind, ev.Text, ev.Thought, ev.Note)
		switch {
		case ev.Message != nil:
			text += string(ev.Message.Text)
		case ev.Original != nil:
			text += string(ev.Original.JSON)
		case ev.Call != nil:
			record, err := json.Marshal(ev.Call)
			text += fmt.Sprintf("%s %v %s %s %v", record, err, ev.Call.Args(), ev.Call.Result(), ev.Call.Contents())
		}
		return text
	}
	var kept []*dedup.Event
	var want []string
	for ev, err := range dedup.Events(decode.NewDecoder(iotest.OneByteReader(bytes.NewReader(stream)))) {
		if err != nil {
			t.Fatal(err)
		}
		kept, want = append(kept, ev), append(want, describe(ev))
	}
	for i, ev := range kept {
		if got := describe(ev); got != want[i] {
			t.Fatalf("an event changed from %s to %s", want[i], got)
		}
	}
}

func TestTextEventsRepeatAMessageThatDiffersFromItsDeltas(t *testing.T) {
	for whole, want := range map[string]string{"a  b": "a b", "a b c": "a b c", "a not b": "a b\n\na not b"} {
		var got []byte
		for ev := range events(delta("a"), delta(" b"), flush(whole)) {
			got = append(got, ev.Text...)
		}
		if string(got) != want {
			t.Errorf("%s: got %q, want %q", whole, got, want)
		}
	}
}

func TestATranscriptHoldsTheWholeRun(t *testing.T) {
	edit := `{"args":{"path":"/w/a"},"result":{"success":{"beforeFullFileContent":"x","afterFullFileContent":"y"}}}`
	run := events(start, flush("First."), call("started", "1", "shell", `{"args":{"command":"make"}}`), call("completed", "2", "edit", edit),
		call("completed", "1", "shell", `{"result":{"success":{"stdout":"out","stderr":"err"}}}`), flush("Done."), result(""))
	var got string
	for ev := range dedup.Collect(run, dedup.KeepSteps) {
		if tr := ev.Transcript; tr != nil {
			got = fmt.Sprint(tr.Answer, tr.Changes[0].Path, tr.Changes[0].After.Value, len(tr.Steps), tr.Steps[0].Message, tr.Steps[1].Call.Contents().Output.Value)
		}
	}
	if want := "Done.ay4First.out\nerr"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStagesGoInAnyOrder(t *testing.T) {
	lines := []string{start, call("completed", "1", "shell", `{"result":{"success":{}}}`), flush("Done."), result("")}
	onlyEnds := func(yield func(*dedup.Event) bool) {
		for ev := range events(lines...) {
			if ev.Kind != dedup.RunStarted && ev.Kind != dedup.CallStarted && !yield(ev) {
				return
			}
		}
	}
	for name, stage := range map[string]iter.Seq[*dedup.Event]{"answers": dedup.Answers(events(lines...)), "ends": onlyEnds} {
		var answers []string
		for ev := range dedup.Collect(stage, dedup.KeepSteps) {
			if ev.Transcript != nil {
				answers = append(answers, ev.Transcript.Answer)
			}
		}
		if !slices.Equal(answers, []string{"Done."}) {
			t.Errorf("%s: got %q", name, answers)
		}
	}
}

func TestAnEventIsJSON(t *testing.T) {
	var got string
	for ev := range events(start, flush("Done."), result("")) {
		line, err := json.Marshal(ev)
		if err != nil {
			t.Fatal(err)
		}
		got += string(line)
	}
	for _, want := range []string{`{"kind":"Text","line":2,"run":"-:1","text":"Done."}`, `"message":"Done."`, `"original":{"type":`, `"Status":"success"`, `"Duration":null`} {
		if !strings.Contains(got, want) {
			t.Errorf("%s is not in %s", want, got)
		}
	}
}
