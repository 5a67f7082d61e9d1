package report

import (
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
)

// A verdict says how a run went. Fields are exported for the template.
type verdict struct {
	Verdict string // one of the constants below
	Heading string // Verdict, followed by any caveat
	Class   string // the CSS class that colours it in HTML
	icon    string // in Markdown
}

// The verdicts, in the order in which the totals list them.
const (
	succeeded    = "Succeeded"
	finished     = "Finished" // the agent says that it succeeded, but something went wrong
	runFailed    = "Failed"
	didNotFinish = "Did not finish"
)

func verdictOf(r *dedup.Run, hadTrouble bool) verdict {
	v := verdict{Verdict: succeeded, Class: "success", icon: "✅"}
	flaw := r.Flaw()
	switch {
	case r.Status == dedup.RunError:
		v = verdict{Verdict: runFailed, Class: "error", icon: "❌"}
	case r.Status != dedup.RunSuccess:
		v = verdict{Verdict: didNotFinish, Class: "unfinished", icon: "⚠️"}
	case flaw != "" || hadTrouble:
		v = verdict{Verdict: finished, Class: "unfinished", icon: "⚠️"}
	}
	v.Heading = v.Verdict
	switch {
	case v.Verdict == finished && flaw != "":
		v.Heading += ", but " + shortLine(flaw)
	case r.Status == dedup.RunSuccess && r.DeniedCalls > 0:
		v.Heading += ", with " + display.Count(r.DeniedCalls, "call") + " denied"
	case flaw != "" && !r.ErrorFromLog: // with ErrorFromLog, the run's Error already states the flaw
		v.Heading += ": " + shortLine(flaw)
	}
	return v
}
