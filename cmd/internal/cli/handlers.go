package cli

import (
	"strings"

	"github.com/cstream/cstream/cmd/internal/gate"
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/records"
	"github.com/cstream/cstream/cmd/internal/view"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/render/mask"
)

// This file puts together the handlers of each view.

func (s *session) watch() ([]loop.Handler, error) {
	f := s.flags
	if f.wantsValues() {
		if !f.verbatim {
			s.out.Values.Hint = cleaningHint(f.query, f.thinking)
		}
		return []loop.Handler{s.forScripts(s.out.Events(f.thinking || f.verbatim))}, nil
	}
	err := s.loadPrices()
	s.out.Look.Verbose = f.verbose
	mayFailLate := func() bool {
		return s.in.child != nil || s.gates.Any() || f.hasJob() || f.timeout > 0 || f.idleTimeout > 0
	}
	return []loop.Handler{s.forPeople(s.out.Watch(s.waitingFor, mayFailLate)), view.WarnOfRevisions(s.judge)}, err
}

// waitingFor returns the status text for when cstream is waiting for a check, or for the agent to start.
// At other times it returns "".
func (s *session) waitingFor() string {
	switch check := s.checks.Running(); {
	case check != "":
		return "checking: " + display.OneLine(check)
	case s.in.isStarting():
		return "starting"
	}
	return ""
}

// cleaningHint returns the hint to show if the query prints nothing. It is empty unless the query
// mentions deltas or thinking, which cleaned events lack.
func cleaningHint(query string, hasThinking bool) string {
	switch {
	case strings.Contains(query, "delta") || strings.Contains(query, "stream_event"):
		return "the query printed nothing, perhaps because deltas are left out; add --verbatim to query them"
	case !hasThinking && (strings.Contains(query, "thinking") || strings.Contains(query, `"reasoning"`)):
		return "the query printed nothing, perhaps because thinking is left out; add --thinking to query it"
	}
	return ""
}

func (s *session) text() (handlers []loop.Handler, err error) {
	f := s.flags
	switch {
	case f.given("schema"):
		if s.schema, err = loadSchema(f.schema); err != nil {
			return nil, err
		}
		var masker *mask.Masker
		if f.redact.has("always") {
			masker = s.masker
		}
		handlers = append(handlers, s.out.AnswerData(s.schema, masker), gate.Schema(s.schema, s.judge))
	case f.wantsValues():
		handlers = append(handlers, s.out.Messages())
	case f.final:
		handlers = append(handlers, s.out.Text())
	default:
		handlers = append(handlers, s.out.Text(), view.WarnOfRevisions(s.judge))
	}
	if f.final && s.schema == nil {
		handlers[0] = view.OnlyAnswers(handlers[0])
	}
	if s.schema == nil {
		handlers[0] = s.forScripts(handlers[0])
	}
	if !f.limits.FailOnDenied {
		handlers = append(handlers, view.WarnOfDenials(s.judge))
	}
	return handlers, nil
}

func (s *session) tools() (handlers []loop.Handler, err error) {
	f := s.flags
	format, contents := f.outputFormat(), records.ContentsNamedIn(f.query)
	if f.full {
		contents = records.CallContents
	}
	waitsForRuns := f.choosesRuns() || f.sort != "" || f.reverse || f.top.Known || f.by != nil || f.format != nil && format != view.JSON
	if waitsForRuns {
		handlers, err = s.chooseRuns(f.callSortFields(), false)
	}
	switch {
	case f.changed:
		return append(handlers, s.forScripts(s.out.Changed(format)), view.WarnOfUnrecorded(s.judge)), err
	case f.by != nil:
		return append(handlers, s.maskByFormat(s.out.CallGroups(records.CallKeys.Pick(f.by...), format))), err
	case waitsForRuns:
		return append(handlers, s.maskByFormat(s.out.ChosenCalls(format, contents))), err
	}
	return append(handlers, s.maskByFormat(s.out.Calls(format, contents))), err
}

func (s *session) usage() ([]loop.Handler, error) {
	f := s.flags
	s.judge.SkipsOldWarnings = true
	handlers, err := s.chooseRuns(f.runSortFields(), f.by == nil)
	h := s.out.Usage(f.outputFormat())
	if f.total || f.by != nil {
		h = s.out.Groups(records.RunKeys(f.by, s.out.Zone), f.outputFormat())
	}
	showsActivity := records.NeedActivity(append([]string{f.sort}, f.by...)...)
	if showsActivity {
		h.Keep, h.UsesDisk, h.Needs.Comparisons = dedup.KeepOutline, true, records.NeedComparisons(f.by...)
	}
	if f.total { // --total prints only numbers, so it needs no masking by default
		h = s.forScripts(h)
	} else {
		h = s.maskByFormat(h)
	}
	h.QuotesStream = h.Masked && (showsActivity || f.redact.has("always")) // numbers cannot hold a run's secrets
	return append(handlers, h, view.WarnOfMissingTokens(s.judge)), err
}

func (s *session) runs() ([]loop.Handler, error) {
	s.judge.SkipsOldWarnings = true
	handlers, err := s.chooseRuns(s.flags.runSortFields(), true)
	return append(handlers, s.maskByFormat(s.out.Runs(s.flags.outputFormat())), view.WarnOfMissingTokens(s.judge)), err
}

func (s *session) diff() ([]loop.Handler, error) {
	handlers, err := s.chooseRuns(s.flags.runSortFields(), true)
	return append(handlers, s.forScripts(s.out.Diff(s.flags.outputFormat(), s.env.Dir)), view.WarnOfUnrecorded(s.judge)), err
}

func (s *session) report() ([]loop.Handler, error) {
	handlers, err := s.chooseRuns(s.flags.runSortFields(), true)
	return append(handlers, s.forPeople(s.out.Report(s.flags.outputFormat(), s.flags.full)), view.WarnOfMissingTokens(s.judge)), err
}

// forPeople masks the secrets in a view, unless the user gave --redact never.
func (s *session) forPeople(h loop.Handler) loop.Handler {
	h.Masked, h.QuotesStream = s.masker != nil, s.masker != nil
	return h
}

// forScripts leaves a view unmasked, unless the user gave --redact always.
func (s *session) forScripts(h loop.Handler) loop.Handler {
	if s.flags.redact.has("always") {
		return s.forPeople(h)
	}
	return h
}

// maskByFormat applies forScripts to JSON and CSV, and forPeople to every other format.
func (s *session) maskByFormat(h loop.Handler) loop.Handler {
	if format := s.flags.outputFormat(); format == view.JSON || format == view.CSV {
		return s.forScripts(h)
	}
	return s.forPeople(h)
}
