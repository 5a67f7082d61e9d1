package job

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/cstream/cstream/cmd/internal/answer"
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/records"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/usage"
)

// GitHub returns the handler that sets the outputs of a GitHub Actions step. For each failure, it also
// writes an ::error workflow command to commands. If schema is set, the output "answer" is the JSON
// found in the answer. The handler must come last, so that it sees the final exit status.
func GitHub(outputs *File, commands io.Writer, j *verdict.Judge, schema *answer.Schema) loop.Handler {
	var last usage.PricedRun
	var text string
	return loop.Handler{
		Needs: loop.Needs{Comparisons: true}, Keep: dedup.KeepOutline, UsesDisk: true, QuotesStream: j.Stderr.Masker != nil,
		Run: func(r usage.PricedRun) error {
			last = r
			return nil
		},
		End: func() error {
			text = outputsOf(last, schema, j)
			return nil
		},
		Close: func(v verdict.Verdict) error {
			for _, message := range v.Failures() {
				// A write error is ignored, since there is nowhere to report it.
				_, _ = fmt.Fprintf(commands, "::error title=cstream::%s\n", strings.ReplaceAll(display.OneLine(message), "%", "%25"))
			}
			_, err := io.WriteString(outputs, output("exit_status", strconv.Itoa(v.Status()))+text)
			return cmp.Or(err, outputs.Close())
		},
	}
}

// outputsOf returns the outputs that describe a run, masked and shortened to fit. r.Run is nil if
// there was no run.
func outputsOf(r usage.PricedRun, schema *answer.Schema, j *verdict.Judge) (text string) {
	names, values := []string{"status", "answer", "session_id", "changed", "total_tokens", "cost_usd"}, map[string]string{}
	if r.Run != nil {
		var data []byte
		if schema != nil { // validate before masking, since a masked answer may not fit the schema
			data, _ = schema.Value(r.Transcript.Answer) // gate.Schema reports the error
		}
		if masker := j.Stderr.Masker; masker != nil {
			r, data = masker.Run(r), masker.JSON(data)
		}
		for _, f := range records.Runs.Pick(names...) {
			values[f.Name] = f.Exact(r)
		}
		if schema != nil {
			values["answer"] = string(data)
		}
	}
	shortened := fit(values, schema != nil, j)
	for _, name := range names {
		text += output(name, values[name])
	}
	if shortened != nil {
		j.Stderr.Say("shortened these outputs to fit GitHub's limit: " + strings.Join(shortened, ", "))
		text += output("shortened", strings.Join(shortened, ","))
	}
	return text
}

// output formats one entry of $GITHUB_OUTPUT. A value of several lines goes between delimiters that
// do not occur in it.
func output(name, value string) string {
	if !strings.ContainsAny(value, "\r\n") {
		return name + "=" + value + "\n"
	}
	for {
		if delimiter := fmt.Sprintf("cstream_%016x", rand.Uint64()); !strings.Contains(value, delimiter) {
			return name + "<<" + delimiter + "\n" + value + "\n" + delimiter + "\n"
		}
	}
}
