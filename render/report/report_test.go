package report

import (
	"errors"
	"fmt"
	"io"
	"math/big"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/usage"
)

func mended() *stream {
	return newStream("Mend the sum").say("Testing.").wait(3000).
		shell("go test", "got 39, want 40\n", 1).
		edit("/srv/orchard/sum.go", "a\nb\n", "a\nB\n").
		edit("/tmp/scratch.py", "", "x\n").
		call("delete", `{"path":"/srv/orchard/logo.png"}`, `{"success":{"fileSize":"9"}}`).
		call("shell", `{"command":"rm -r /"}`, `{"rejected":{"reason":"not allowed"}}`).
		shell("go test", "ok orchard\n", 0).
		succeed("The sum is **right** now.")
}

func TestTellsARunInOrder(t *testing.T) {
	runs := mended().records(t)
	runs[0].Cost = &wire.Dollars{Rat: *big.NewRat(1, 8)}
	for name, write := range formats {
		t.Run(name, func(t *testing.T) {
			page := render(t, write, runs, Options{Zone: time.FixedZone("EET", 2*3600)})
			has(t, page, "Succeeded", "3 files changed", "6 calls", "1 failed", "1 denied", " · 2.1s · 1,050 tokens · $0.1250",
				"Answer", "Changed files", "sum.go", "-b", "+B", "/tmp/scratch.py", "outside the run", "logo.png", "content unknown",
				"need a look", "go test", "exit 1 · passed later", "got 39, want 40", "rm -r /", "denied", "not allowed",
				"Composer", "2026-09-21 16:13 EET")
			lacks(t, page, "Shortened", "left out")
		})
	}
}

func TestOnlyFullMarkdownHasTheTranscript(t *testing.T) {
	runs := mended().records(t)
	short := render(t, Markdown, runs, Options{})
	has(t, short, "> Mend the sum", "The sum is **right** now.", "All calls (6)")
	lacks(t, short, "Testing.", "ok orchard")
	has(t, render(t, Markdown, runs, Options{Full: true}), "Transcript", "Testing.", "ok orchard")
	has(t, render(t, HTML, runs, Options{}), "default-src 'none'", "<strong>right</strong>", "<del>-b", "<ins>+B", "Testing.", "ok orchard")
}

func TestTellsARunThatDied(t *testing.T) {
	runs := newStream("Count").say("Row one.").call("shell", `{"command":"make count"}`, "").die("The allowance is spent").records(t)
	runs[0].Background = []string{"npm start"}
	for _, write := range formats {
		page := render(t, write, runs, Options{})
		has(t, page, "Did not finish", "1 unfinished", "The allowance is spent", "Still running", "npm start",
			"Last message", "Row one.", "need a look", "make count", "unfinished")
		lacks(t, page, "Answer", "tokens", "Where the time went")
	}
}

func TestBackgroundCallIsNotFine(t *testing.T) {
	runs := newStream("Serve").call("shell", `{"command":"npm start"}`, `{"success":{"shellId":1},"isBackground":true}`).succeed("Up.").records(t)
	for _, write := range formats {
		has(t, render(t, write, runs, Options{}), "1 left running", "need a look", "npm start")
	}
}

func TestLeavesOutWhatCodexDoesNotSay(t *testing.T) {
	const lines = `{"type":"thread.started","thread_id":"t-%d"}
{"type":"turn.started"}
{"type":"item.completed","item":{"id":"i1","type":"command_execution","command":"ls","aggregated_output":"a","exit_code":0,"status":"completed"}}
{"type":"turn.completed","usage":{"input_tokens":10,"cached_input_tokens":0,"output_tokens":5}}
`
	runs := read(t, fmt.Sprintf(lines, 1)+fmt.Sprintf(lines, 2))
	for _, write := range formats {
		page := render(t, write, runs, Options{})
		has(t, page, "2 runs", "30 tokens", "Codex run", "own edits are listed")
		lacks(t, page, "Prompt", "Answer", "Started", "Time", "Cost", "Model", "Folder", "chart", "NaN")
	}
}

func TestSubagentCallsGoUnderIt(t *testing.T) {
	runs := newStream("Go").call("task", `{"description":"Explore"}`, `{"success":{}}`).shell("outer", "", 0).shell("inner", "", 0).records(t)
	steps := runs[0].Transcript.Steps
	steps[0].Call.ParentID, steps[2].Call.ParentID = "c3", "c1" // c1 and c3 are each other's parent
	has(t, render(t, Markdown, runs, Options{}), "\n- task `Explore`", "\n  - shell `inner`", "\n- shell `outer`")
	has(t, render(t, Markdown, runs, Options{Full: true}), "Explore", "<blockquote>", "inner", "</blockquote>", "outer")
	has(t, render(t, HTML, runs, Options{}), "Transcript", "Explore", `class="subagent"`, "inner", "</details>", "outer")
}

func TestNoCallOpensToJSON(t *testing.T) {
	runs := newStream("Look").
		call("novel", `{"query":"pears","toolCallId":"x-77","deep":{"rows":[1,2],"note":"","all":false,"none":[]}}`, `{"success":{"found":"a tree"}}`).
		call("edit", `{"path":"/srv/orchard/a","old_string":"plum","new_string":"fig"}`, `{"error":{"error":"No such text\nin the file"}}`).
		call("task", `{"prompt":"Count"}`, `{"success":{"conversationSteps":[{"assistantMessage":{"text":"There are **two**.<script>"}}]}}`).
		succeed("Done").records(t)
	for _, write := range formats {
		page := render(t, write, runs, Options{Full: true})
		has(t, page, "No such text\n  in the file", "-plum", "+fig", "rows: 1\nrows: 2", "found: a tree")
		lacks(t, page, "x-77", "note:", "all: false", "none:", `"rows"`, "&#34;rows", "<script>", "No newline")
	}
	has(t, render(t, HTML, runs, Options{}), "There are <strong>two</strong>")
}

func TestALongRunShowsWhatItRepeatedAndWhereItStopped(t *testing.T) {
	s := newStream("")
	for i := range 4 {
		s = s.call("read", fmt.Sprintf(`{"path":"/srv/orchard/%d"}`, i), `{"success":{"content":"x"}}`)
	}
	for range 3 {
		s = s.shell("make "+strings.Repeat("long ", 99)+"end", "no\n", 1)
	}
	runs := s.say("PONG").call("shell", `{"command":"sleep 99"}`, "").die("Killed").records(t)
	page := render(t, HTML, runs, Options{})
	has(t, page, "run in orchard</h1>", `<a href="#problems-1">3 failed</a>`, `It was making this call:</b> <a href="#call-1-8">`,
		"Repeated calls", "long end</code>", "3 times, 3 failed", `id="problems-1"`, `href="#call-1-5" title="Show`, "4 files", `id="call-1-4"`, `href="#top"`)
	lacks(t, page, "Changed files", "Answer")
	has(t, render(t, Markdown, runs, Options{}), "Its last call:** shell `sleep 99`", "Repeated calls", "3 times, 3 failed")
}

func TestSaysWhyThereIsNoTimeline(t *testing.T) {
	runs := mended().records(t)
	runs[0].StartedAt, runs[0].ModelTime = time.Time{}, wire.Known(1500*time.Millisecond)
	has(t, render(t, HTML, runs, Options{}), "Slowest calls", "Where the time went", "There is no timeline", "the model took 1.5s")
}

func TestManyRunsHideNoFailureAndRankByCost(t *testing.T) {
	var runs []usage.PricedRun
	for range 12 {
		runs = append(runs, newStream("Try").die("Out of credit").records(t)...)
	}
	for day, cost := range []*wire.Dollars{{Rat: *big.NewRat(1, 1)}, {Rat: *big.NewRat(2, 1)}, nil} {
		r := mended().records(t)[0]
		r.Cost, r.StartedAt = cost, r.StartedAt.AddDate(0, 0, 3*day)
		if cost == nil {
			r.StartedAt = time.Time{}
		}
		runs = append(runs, r)
	}
	has(t, render(t, HTML, runs, Options{}), "Went wrong", "Run 12: Try", "Out of credit", "Used most, by cost", "Run 14", "Run 13",
		"2026-09-21", "none for 2 days", "2026-09-24", "1 run with no date", "All runs")
	has(t, render(t, Markdown, runs, Options{}), "Went wrong", "- Run 12, ", "Out of credit")
}

func TestThoughtsAreFolded(t *testing.T) {
	runs := newStream("Go").think("Perhaps pears.").succeed("Done.").records(t)
	for _, write := range formats {
		for _, full := range []bool{false, true} {
			has(t, render(t, write, runs, Options{Full: full}), "<details>", "hought</summary>", "Perhaps pears.", "</details>")
		}
	}
}

func TestTimelineCountsOverlappingCallsOnce(t *testing.T) {
	s := newStream("Go").say("Starting.").wait(3000).shell("a", "", 0).wait(-500).shell("b", "", 1).wait(500).succeed("Done.")
	has(t, render(t, HTML, s.records(t), Options{}), "Where the time went",
		"model", "--left:0.00%;width:60.00%", "3.5s", "shell", `class="failed"`, "--left:70.00%;width:20.00%", "1.5s", "Of 5.0s, tools ran for 1.5s")
}

func TestTimelineSharesALaneAmongMinorTools(t *testing.T) {
	s := newStream("Go")
	for _, tool := range strings.Fields("a b c d e f g z z") {
		s.call(tool, "{}", `{"success":{}}`)
	}
	has(t, render(t, HTML, s.records(t), Options{}), `"name">z<`, "2.0s", `"name">d<`, `"name">other tools<`, "3.0s", "Transcript")
}

func TestManyRunsBeginWithThoseThatStandOut(t *testing.T) {
	s := newStream("Good").succeed("")
	for i := range 5 {
		s.begin(fmt.Sprint("s-", i+2), "Composer", fmt.Sprint("Task ", i)).succeed("")
	}
	s.begin("s-9", "Composer", "Dead").die("Killed")
	records := s.records(t)
	records[3].Tokens = &usage.Tokens{Input: 9999}
	has(t, render(t, HTML, records, Options{}), `Went wrong</h2>`, `<a href="#run-7">`, `Used most, by tokens</h2>`, `<a href="#run-4">`, "All runs")
}

func TestCallsThatOverlapGetARowEach(t *testing.T) {
	l := newLane("shell", []span{{start: 0, end: 5}, {start: 1, end: 2}, {start: 3, end: 9}, {start: 6, end: 7}}, 9, 9)
	if got := fmt.Sprint(l.Rows, l.Bars[0].Row, l.Bars[1].Row, l.Bars[2].Row, l.Bars[3].Row); got != "2 0 1 1 0" {
		t.Errorf("got %s", got)
	}
}

func TestSeveralRunsBeginWithATable(t *testing.T) {
	s := newStream("First").succeed("One.").wait(24 * 3600 * 1000)
	s.begin("s-2", "Composer", "Second").succeed("Two.").begin("s-3", "Composer", "Third").die("Killed")
	const totals = "2 succeeded · 1 did not finish · 2,100 tokens (unknown for 1 run)"
	has(t, render(t, Markdown, s.records(t), Options{}), "## 3 runs", totals, "| 1 | ✅ Succeeded | First |", "| 3 |", "Run 1: ", "Run 3: ")
	has(t, render(t, HTML, s.records(t), Options{}), totals, "Tokens by day", "2026-09-21", "1,050", "2026-09-22", `href="#run-3"`, `id="run-3"`)
}

func TestMarkdownFits(t *testing.T) {
	calls, files, runs := newStream("Go"), newStream("Go"), new(stream)
	for i := range 10_000 {
		calls.shell(fmt.Sprint("step ", i), "no\n", i%2)
		files.edit(fmt.Sprint("file", i), "a\n", "b\n")
	}
	for i := range 500 {
		runs.begin(fmt.Sprint(i), "Composer", strings.Repeat("Ask. ", 99)).shell("make", "no", 1).succeed(strings.Repeat("Answer. ", 99))
	}
	swells := strings.Repeat("<@\x01", 100_000)
	tests := map[string]struct {
		stream *stream
		want   []string
	}{
		"many calls":  {calls.succeed("All done."), []string{"All done.", "step 1", "more calls left out"}},
		"many files":  {files.succeed("All done."), []string{"All done.", "+b", "more files left out"}},
		"many runs":   {runs.begin("last", "Composer", "Doomed").die("Killed"), []string{"501 runs", "Doomed", "more runs left out", "Run 501", "Killed"}},
		"long answer": {newStream("Go").shell("make", "short", 1).succeed(strings.Repeat("- **é**\n", 600_000)), []string{"- **é**", "bytes left out", "short"}},
		"long output": {newStream("Go").shell("make", "first\n"+strings.Repeat("世界", 200_000)+"\nlast", 1).succeed("Whole."), []string{"Whole.", "first", "left out", "last"}},
		"all swells":  {everywhere(swells), []string{"2 runs"}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			page := render(t, Markdown, test.stream.records(t), Options{})
			if len(page) > maxMarkdown || len(page) < maxMarkdown/2 || !utf8.ValidString(page) || !strings.HasSuffix(page, "\n\n") {
				t.Errorf("%d bytes, ending in %q", len(page), page[len(page)-20:])
			}
			has(t, page, append(test.want, "Shortened to fit")...)
			checkPage(t, cmark(t, page))
		})
	}
}

func TestOnlyFullKeepsHugeOutput(t *testing.T) {
	output := strings.Repeat("a line of output\n", 60_000) + "the end"
	runs := newStream("Go").shell("make", output, 1).records(t)
	for name, write := range formats {
		short, full := render(t, write, runs, Options{}), render(t, write, runs, Options{Full: true})
		if len(short) > len(output)*2/3 || !strings.Contains(full, output) {
			t.Errorf("%s: %d bytes, and %d in full", name, len(short), len(full))
		}
		has(t, short, "left out", "the end", "Shortened")
		lacks(t, full, "left out", "Shortened")
	}
}

func TestNoRunsWriteNothing(t *testing.T) {
	for _, write := range formats {
		if page := render(t, write, nil, Options{}); page != "" {
			t.Errorf("got %q", page)
		}
	}
}

func TestReturnsWriteErrors(t *testing.T) {
	r, w := io.Pipe()
	_ = r.Close()
	for name, write := range formats {
		for _, full := range []bool{false, true} {
			err := write(w, mended().records(t), Options{Full: full})
			if !errors.Is(err, io.ErrClosedPipe) {
				t.Errorf("%s, Full %t: got %v", name, full, err)
			}
		}
	}
}

func BenchmarkLargeOutputs(b *testing.B) {
	output := strings.Repeat("--- FAIL: TestYield (0.00s): got 39, want 40\n", 1<<20/45)
	for _, failures := range []int{20, 200} {
		s := newStream("Go")
		for i := range 200 {
			s.shell(fmt.Sprint("make ", i), output, max(failures-i, 0))
		}
		runs := s.succeed("Done.").records(b)
		for name, write := range formats {
			b.Run(fmt.Sprintf("%s/%d of 200 fail", name, failures), func(b *testing.B) {
				for b.Loop() {
					render(b, write, runs, Options{})
				}
			})
		}
	}
}

// BenchmarkHostileMessages rewrites the patterns on which Markdown parsers take quadratic time. Each
// pattern is tried as one huge paragraph, and as many paragraphs that are just within the parser's
// limits.
func BenchmarkHostileMessages(b *testing.B) {
	for _, unit := range []string{
		"[a](", "[a](<", "[", "*a_ ", "*a **b ", "a*] ", "`a``", "> ", "- ", "# *a", "<a ", "a@", "a.", "&a", "!", " ", "a\n", "- a\n\n",
		"(www.a", " http://a.bc/)", "`\\|`|\n-|\n", "|-\n", "[a](" + strings.Repeat("b", 250),
	} {
		var pages [2]string
		for i, paragraph := range []string{strings.Repeat(unit, maxMessage), strings.Repeat(unit, maxMarks/max(countMarks([]byte(unit)), 1)) + "\n\n"} {
			pages[i] = strings.Repeat(paragraph, maxMessage/len(paragraph)+1)[:maxMessage]
		}
		b.Run(fmt.Sprintf("%.14q", unit), func(b *testing.B) {
			for b.Loop() {
				rewrite(pages[0])
				rewrite(pages[1])
			}
		})
	}
}

func TestRefusesARunWithoutItsSteps(t *testing.T) {
	for name, write := range formats {
		for _, transcript := range []*dedup.Transcript{nil, {Kept: dedup.KeepOutline}} {
			runs := mended().records(t)
			runs[0].Transcript = transcript
			runs[0] = new(Trimmer).Trim(runs[0])
			if err := write(io.Discard, runs, Options{}); !errors.Is(err, ErrNoSteps) {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
}

func TestTrimmingChangesNoMarkdown(t *testing.T) {
	s := newStream("Go").succeed("Done.")
	for i := range maxRows + 50 {
		s.begin(fmt.Sprint("s-", i+2), "Composer", fmt.Sprint("Task ", i))
		s.call("shell", `{"command":"make"}`, `{"success":{"stdout":"made"}}`)
		s.call("shell", `{"command":"test"}`, `{"failure":{"exitCode":1,"stdout":"broke"}}`)
		if i%500 == 499 {
			s.die("Killed")
		} else {
			s.succeed("Done.")
		}
	}
	whole := s.records(t)
	var trimmer Trimmer
	var trimmed []usage.PricedRun
	for _, r := range whole {
		trimmed = append(trimmed, trimmer.Trim(r))
	}
	got := render(t, Markdown, trimmed, Options{})
	if got != render(t, Markdown, whole, Options{}) {
		t.Error("the trimmed runs give another page")
	}
	has(t, got, "## 1,551 runs", "1,548 succeeded · 3 did not finish", "broke")
}

func TestOnlyLikeCallsThatWentWellAreFolded(t *testing.T) {
	s := newStream("Go").shell("a", "", 0).shell("b", "", 0).shell("c", "", 0)
	for range 5 {
		s = s.call("edit", `{"path":"x","edits":[{"oldText":"plum","newText":"fig"}]}`, `{"novel":{}}`)
	}
	runs := s.call("shell", `{"command":"hang"}`, "").wait(7000).say("Waiting").die("Killed").records(t)
	r := newRun(runs[0], 1, Options{})
	if steps, repeats := len(r.Folded()), r.Repeats(); steps != len(r.Steps) || len(repeats) != 1 || r.Slowest()[0].Target != "hang" {
		t.Errorf("%d steps of %d, %d repeats, and the slowest is %s", steps, len(r.Steps), len(repeats), r.Slowest()[0].Target)
	}
	has(t, render(t, HTML, runs, Options{}), "-plum", "+fig")

	for i, c := range r.Calls {
		c.took = wire.Maybe[time.Duration]{Value: 12 * time.Millisecond, Known: i == 0}
	}
	if got := r.Slowest(); len(got) != 0 {
		t.Errorf("the only call with a time counts as the slowest")
	}
}
