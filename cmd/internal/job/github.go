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

// GitHub returns the handler that sets the outputs of a GitHub Actions step. It also writes an
// ::error command to commands for each failure. With a schema, the answer output is the JSON that
// fits the schema. The handler must come last, so that it sees the final exit status.
func GitHub(outputs *File, commands io.Writer, schema *answer.Schema) loop.Handler {
	var last usage.PricedRun
	return loop.Handler{
		Keep: dedup.KeepOutline, UsesDisk: true,
		Run: func(r usage.PricedRun) error {
			if schema != nil {
				value, _ := schema.Value(r.Transcript.Answer) // gate.Schema reports the error
				r.Transcript = &dedup.Transcript{Answer: string(value)}
			}
			last = r
			return nil
		},
		Close: func(v verdict.Verdict) error {
			for _, message := range v.Failures() {
				// A write error is ignored, since there is nowhere to report it.
				_, _ = fmt.Fprintf(commands, "::error title=cstream::%s\n", strings.ReplaceAll(display.OneLine(message), "%", "%25"))
			}
			text := output("exit_status", strconv.Itoa(v.Status()))
			for _, f := range records.Runs.Pick("status", "answer", "session_id", "changed", "total_tokens", "cost_usd") {
				value := ""
				if last.Run != nil {
					value = f.Exact(last)
				}
				text += output(f.Name, value)
			}
			_, err := io.WriteString(outputs, text)
			return cmp.Or(err, outputs.Close())
		},
	}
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
