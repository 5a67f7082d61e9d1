package dedup

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/display"
)

// RunStatus says how a run ended.
type RunStatus string

// The ways in which a run ends.
const (
	RunSuccess    RunStatus = "success"
	RunError      RunStatus = "error"
	RunUnfinished RunStatus = "unfinished" // its input ended, or its session began again, before a result
)

// A Run is one invocation of the agent. It is safe to keep, and is filled in as
// its events arrive. A string that is not known is empty, and a time zero.
type Run struct {
	ID     string // SOURCE:LINE
	Input  *wire.Input
	Line   int // where it began
	Number int // its place among the runs of all inputs, from 1

	Agent                         *wire.Agent // never nil, but it may have no Name
	SessionID, Model, Cwd, Prompt string
	// Dir is the folder that its paths are relative to: its Cwd, or the one that
	// is assumed for an agent that names none.
	Dir               string
	HasInit           bool // it was seen from its start
	StartedAt, LastAt time.Time
	Events, Bytes     int // how much of the stream it took, deltas aside

	Calls, FailedCalls, DeniedCalls int
	UnlistedCalls                   int      // calls that the stream counts and does not list
	Commands                        int      // the calls that may have changed files unseen
	Background                      []string // what was still running at its end

	// These are set at its end, unless the details of calls are omitted.
	Changes  []FileChange              // the net change of each file: as seen on disk, or else as the stream tells it
	ToolTime wire.Maybe[time.Duration] // during which any call was open
	Unsure   []string                  // the paths of edits that never ended, and may have been made

	Status       RunStatus         // empty while the run is open
	Error        string            // the text of a failed result, or why there is no result
	ErrorFromLog bool              // that reason is from cstream's line in a log, not from the end of the input
	Record       *wire.ProcessInfo // nil unless cstream started the agent
	LastProse    string            // the last lines that are no JSON, if nothing of the run's came after them
	DamagedLines int               // were skipped while it was open
	RequestID    string
	Turns        int                       // its results; a task in the background sets off one more
	Duration     wire.Maybe[time.Duration] // of those turns
	Usage        Usage                     // its tokens and its cost
}

// Elapsed returns the run's Duration, or the time between its first and last events
// if that lacks something: its result, or the waits between its turns.
func (r *Run) Elapsed() wire.Maybe[time.Duration] {
	span := r.LastAt.Sub(r.StartedAt)
	if r.Duration.Known && r.Status != RunUnfinished && (r.Turns < 2 || span < r.Duration.Value) {
		return r.Duration
	}
	return wire.Maybe[time.Duration]{Value: span, Known: span > 0}.Or(r.Duration)
}

func (r *Run) saw(ev *wire.Event) {
	if ev.Kind != wire.Thinking && !ev.Partial && !ev.Kind.IsOwn() {
		r.Events++
		r.LastProse = ""
		r.Bytes += len(ev.Raw)
	}
	if ev.Time.IsZero() {
		return
	}
	if r.StartedAt.IsZero() {
		r.StartedAt = ev.Time
	}
	r.LastAt = ev.Time
}

// addTurn adds what one of the run's results says.
func (r *Run) addTurn(e *wire.Ending) {
	r.Turns++
	r.RequestID = string(e.RequestID)
	r.Duration = wire.Maybe[time.Duration]{Value: r.Duration.Value + e.Duration.Value, Known: r.Duration.Known || e.Duration.Known}
	u := &r.Usage
	u.Block, u.Reported = bytes.Clone(e.Usage), e.Reported
	u.Malformed, u.Incomplete = u.Malformed || e.Malformed, u.Incomplete || e.Malformed || e.Incomplete
	u.SpentNothing = e.Shares != nil && len(e.Shares) == 0 && (u.SpentNothing || r.Turns == 1)
	for _, share := range e.Shares {
		if !r.StartedAt.IsZero() && r.StartedAt.Before(e.GrossUntil) && share.Input >= share.Cached() {
			share.Input -= share.Cached()
		}
		model := r.Model
		if share.Model != nil {
			model = string(share.Model)
		}
		var cost *wire.Dollars
		if share.Cost.Known {
			cost = new(wire.Dollars)
			cost.SetFrac64(share.Cost.Value, 1e9)
		}
		i := slices.IndexFunc(u.Models, func(m ModelUsage) bool { return m.Model == model })
		if i < 0 {
			u.Models = append(u.Models, ModelUsage{model, share.Tokens, cost})
			continue
		}
		m := &u.Models[i]
		m.Tokens = m.Plus(share.Tokens)
		if m.Cost != nil && cost != nil {
			m.Cost = m.Cost.Plus(cost)
		} else {
			m.Cost = nil
		}
	}
}

// noteProse gives the newest run a line that may say why it died.
func (s *stream) noteProse(line []byte) {
	const most = 2000 // bytes
	if r := s.find(nil); r != nil {
		prose := strings.TrimSpace(r.LastProse + "\n" + display.Short(string(line), most))
		for len(prose) > most+len("…") {
			_, prose, _ = strings.Cut(prose, "\n")
		}
		r.LastProse = prose
	}
}

// noteDamage counts a skipped line against the newest run, which most likely lost it.
func (s *stream) noteDamage(err error) {
	if r := s.find(nil); r != nil && errors.As(err, new(*decode.LineError)) && !errors.Is(err, decode.ErrNotUTF8) {
		r.DamagedLines++
	}
}

// Flaw says what went wrong around a run, whatever its Status, as in "its process exited
// with status 7". It is empty if nothing did.
func (r *Run) Flaw() string {
	switch failure := r.Record.Failure(); {
	case failure != "":
		return "its process " + failure
	case r.DamagedLines > 0:
		return "its log is damaged"
	}
	return ""
}
