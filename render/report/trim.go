package report

import (
	"slices"
	"strings"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/usage"
)

// A Trimmer saves memory in a Markdown report on many runs. It drops the parts of each run that
// [Markdown] shows only with Options.Full, so do not use it with Options.Full or for [HTML]. The zero
// value is ready to use.
type Trimmer struct{ good, bad int }

// Without Options.Full, Markdown has room for at most this many sections and table rows. Runs that
// went well and other runs are counted separately.
const maxSections, maxRows = 300, 1500

// Trim returns a trimmed copy of r. Later runs are trimmed more, so call
// Trim in the order in which the report will list the runs.
func (t *Trimmer) Trim(r usage.PricedRun) usage.PricedRun {
	if r.Transcript == nil {
		return r // Markdown will refuse it
	}
	count := &t.bad
	if wentWell(r.Run) {
		count = &t.good
	}
	*count++
	run, transcript := *r.Run, *r.Transcript
	r.Run, r.Transcript, transcript.Run = &run, &transcript, &run
	if *count <= maxSections {
		transcript.Steps = slices.Clone(transcript.Steps)
		for i, step := range transcript.Steps {
			if step.Call != nil && step.Call.Status == dedup.CallOK {
				transcript.Steps[i].Call = step.Call.Brief()
			}
		}
		return r
	}
	keep := 4000
	if *count > maxRows {
		keep, run.Changes = 0, nil
	}
	run.Prompt, transcript.Answer = strings.Clone(display.Head(run.Prompt, keep)), strings.Clone(display.Head(transcript.Answer, keep))
	run.Usage.Block, run.Usage.Models, transcript.Steps, run.Changes = nil, nil, nil, slices.Clone(run.Changes)
	for i, f := range run.Changes {
		run.Changes[i] = dedup.FileChange{FileChange: wire.FileChange{Path: f.Path, Change: f.Change}}
	}
	return r
}
