package job

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/usage"
)

func TestOutputsFitAndStayJSON(t *testing.T) {
	long, many := strings.Repeat(`é\"\n`, 400_000), "["+strings.Repeat(`"src/a file.go",`, 100_000)+`"last"]`
	for _, c := range []struct {
		answer, changed, shortened, answerEnd string
		isJSON                                bool
		status                                int
	}{
		{"short", `["a"]`, "", "short", false, 0},
		{long, `["a"]`, "answer", cutMark, false, 0},
		{"short", many, "changed", "short", false, 0},
		{`{"text":"` + long + `","verdict":"fail"}`, many, "changed answer", cutMark + `","verdict":"fail"}`, true, 0},
		{many, "[]", "answer", "null", true, verdict.Damaged},
	} {
		values, j := map[string]string{"answer": c.answer, "changed": c.changed}, &verdict.Judge{Stderr: &verdict.Stderr{W: io.Discard}}
		shortened := strings.Join(fit(values, c.isJSON, j), " ")
		answer, changed := values["answer"], values["changed"]
		if shortened != c.shortened || !strings.HasSuffix(answer, c.answerEnd) || j.Verdict().Status() != c.status {
			t.Errorf("%.20s: shortened %q, with status %d", c.answer, shortened, j.Verdict().Status())
		}
		if size := len(answer + changed); size > maxOutputs || !json.Valid([]byte(changed)) || c.isJSON && !json.Valid([]byte(answer)) {
			t.Errorf("%.20s: the outputs have %d bytes, or are no JSON", c.answer, size)
		}
	}
}

func TestAnOutputNamesWhatWasShortened(t *testing.T) {
	run := &dedup.Run{Input: new(wire.Input), Agent: new(wire.Agent)}
	r := usage.PricedRun{Run: run, Transcript: &dedup.Transcript{Run: run, Answer: strings.Repeat("a", 2*maxOutputs)}}
	if text := outputsOf(r, nil, &verdict.Judge{Stderr: &verdict.Stderr{W: io.Discard}}); len(text) > 499_000 || !strings.HasSuffix(text, "\nshortened=answer\n") {
		t.Errorf("the outputs have %d bytes, and end in %q", len(text), text[len(text)-50:])
	}
}
