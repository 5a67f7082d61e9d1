package loop

import (
	"errors"
	"slices"

	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render/mask"
	"github.com/cstream/cstream/usage"
)

// A Handler is one thing that the command does with the stream: a view, the gates, or
// a warning. The loop calls those of its functions that are set, in this order. After
// an error it gives that handler no more events or runs.
type Handler struct {
	Needs Needs

	Start func() error // before anything is read
	// Event takes each event as it came, unmasked and on loan.
	Event func(*dedup.Event) error
	// Run takes each run that has ended, and that counts towards the verdict.
	Run func(usage.PricedRun) error
	// End follows the last of them. It is the last chance to bear on the verdict.
	End func() error
	// Close follows the End of every handler.
	Close func(verdict.Verdict) error
}

// ErrDone is the error of a handler that wants no more, though nothing is wrong.
var ErrDone = errors.New("done")

// Parts are parts of the stream.
type Parts = wire.Omit

// The parts that a handler may read. Those that none reads are only validated.
const (
	Text     = wire.OmitText
	Thinking = wire.OmitThinking
	Details  = wire.OmitDetails
	Prompts  = wire.OmitPrompts
	Lines    = wire.OmitLines
	Contents = wire.OmitContents
)

// Needs say what must be done for a handler. The zero value asks for the least.
type Needs struct {
	Parts    Parts
	Kinds    []dedup.Kind           // the only events that it has a use for; nil is all
	Whole    func(*dedup.Call) bool // the calls whose contents it reads, if Parts lacks those
	Keep     dedup.Keep             // of each run, in its record's Transcript
	Secrets  bool                   // the masker is to learn from all that a run reads and prints
	Disk     bool                   // what changes on disk is to be recorded, if cstream starts the agent
	ToTheEnd bool                   // the input is to be read whole, even if a view is done
}

// NeedsOf merges the needs of all the handlers.
func NeedsOf(handlers []Handler) (all Needs) {
	for _, h := range handlers {
		n := h.Needs
		all.Parts, all.Keep = all.Parts|n.Parts, max(all.Keep, n.Keep)
		all.Secrets, all.Disk, all.ToTheEnd = all.Secrets || n.Secrets, all.Disk || n.Disk, all.ToTheEnd || n.ToTheEnd
	}
	if all.Secrets {
		all.Parts |= Details | Prompts
	}
	if all.Keep != 0 {
		all.Parts, all.Disk = all.Parts|Text, true
	}
	if all.Disk {
		all.Parts |= Details
	}
	return all
}

// Masked returns a handler that gives h copies with their secrets masked.
func Masked(m *mask.Masker, h Handler) Handler {
	masked := h
	if h.Event != nil {
		stage := m.NewStage()
		stage.Omit, stage.Kinds, stage.NeedsWhole = wire.OmitAll&^h.Needs.Parts, h.Needs.Kinds, h.Needs.Whole
		if h.Needs.Kinds != nil {
			masked.Needs.Kinds = append(slices.Clone(h.Needs.Kinds), dedup.RunEnded)
		}
		masked.Event = func(ev *dedup.Event) (err error) {
			for ev := range stage.Add(ev) {
				if err = h.Event(ev); err != nil {
					break
				}
			}
			return err
		}
	}
	if h.Run != nil {
		masked.Run = func(r usage.PricedRun) error { return h.Run(m.Record(r)) }
	}
	return masked
}
