package gate

import (
	"context"
	"sync/atomic"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode/agent"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/usage"
)

// Checks run the commands of --check after the gates have finished, and then record the verdict in the log.
type Checks struct {
	Commands []string
	Judge    *verdict.Judge
	Process  *agent.Process // set before the loop starts

	running atomic.Pointer[string]
}

// checkLines is how many lines of a failed check's output go to stderr.
const checkLines = 30

// Handler returns the handler that runs the checks. It must come after every other handler that sets
// Judges. Cancelling ctx stops a running check.
func (c *Checks) Handler(ctx context.Context) loop.Handler {
	var last *dedup.Run
	hasChecks := c.Commands != nil
	return loop.Handler{
		Judges: true, UsesDisk: hasChecks, QuotesStream: hasChecks && c.Judge.Stderr.Masker != nil,
		Run: func(r usage.PricedRun) error {
			last = r.Run
			return nil
		},
		End: func() error {
			v := wire.Verdict{Checks: c.run(ctx)}
			if last != nil && last.Record != nil && last.Record.VerdictFollows {
				v.Problems = c.Judge.TakeProblems()
				last.Record.Verdict = &v
				c.Process.LogVerdict(v)
			}
			return nil
		},
	}
}

// Running returns the command of the check that is running, or "". Any goroutine may call it.
func (c *Checks) Running() string {
	if command := c.running.Load(); command != nil {
		return *command
	}
	return ""
}

// run runs the checks in order until one fails.
func (c *Checks) run(ctx context.Context) (checks []wire.Check) {
	j := c.Judge
	if v := j.SoFar(); v.SpoilsWork() {
		if c.Commands != nil && v.Status() == 0 { // as with --fail-on none
			j.Report(verdict.GateTripped, "--check was not run, since the run did not succeed")
		}
		return nil
	}
	defer c.running.Store(nil)
	for _, command := range c.Commands {
		shown := j.Stderr.Quote(command)
		c.running.Store(&shown)
		check := c.Process.Check(ctx, command)
		// Mask the text before it is logged, since whoever reads the log later does not know this
		// environment's secrets, and so could not mask them.
		check.Command, check.Output = j.Stderr.Mask(command), j.Stderr.Mask(check.Output)
		if checks = append(checks, check); check.Failure == "" {
			continue
		}
		if check.Output != "" {
			output := display.WithoutColors(check.Output)
			_, _ = j.Stderr.Write([]byte(display.LastLines(output, checkLines) + "\n")) // it never fails
		}
		j.Report(verdict.GateTripped, "the check "+shown+" "+check.Failure)
		if ctx.Err() != nil {
			j.CheckStopped(context.Cause(ctx))
		}
		break
	}
	return checks
}
