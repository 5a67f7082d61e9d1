package job

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/cstream/cstream/cmd/internal/verdict"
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
