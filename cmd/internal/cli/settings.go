package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // TZ has to work in a bare container and on Windows

	"github.com/charmbracelet/x/ansi"

	"github.com/cstream/cstream/cmd/internal/choose"
	"github.com/cstream/cstream/cmd/internal/gate"
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/record"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/filter"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/usage"
)

// This file turns the text of flags into what the handlers take.

// compile checks and compiles what any view may be given. It reads no input.
func (s *session) compile() (err error) {
	f := s.flags
	if f.hasQuery {
		s.out.Values.Query, err = s.compileQuery("query", f.query, f.jq)
	}
	var failErr, stopErr, pricesErr error
	s.gates = &gate.Gates{Rules: f.limits, Judge: s.judge}
	s.gates.FailIf, failErr = s.conditions("--fail-if", f.failIf, callFields)
	s.gates.StopIf, stopErr = s.conditions("--stop-if", f.stopIf, callFields)
	if f.limits.MaxCost != nil {
		pricesErr = s.loadPrices()
	}
	return cmp.Or(err, failErr, stopErr, pricesErr)
}

func (s *session) compileQuery(name, expr string, options filter.Options) (*filter.Query, error) {
	options.Environ, options.Stderr = func() []string { return s.env.Environ }, s.judge.Stderr
	query, err := filter.Compile(expr, options)
	var bad *filter.SyntaxError
	switch {
	case errors.As(err, &bad):
		return nil, fmt.Errorf("bad %s: %w\n%s", name, err, pointAt(bad.Query, bad.Offset))
	case err != nil:
		return nil, fmt.Errorf("bad %s: %w", name, err)
	}
	return query, nil
}

// pointAt returns the line of query that holds offset, with a caret under it.
func pointAt(query string, offset int) string {
	const context = 60
	before := query[strings.LastIndexByte(query[:offset], '\n')+1 : offset]
	after, _, _ := strings.Cut(query[offset:], "\n")
	before = display.OneLine(strings.ReplaceAll(before, "\t", " "))
	if excess := ansi.StringWidth(before) - context; excess > 0 {
		before = ansi.TruncateLeft(before, excess, "…")
	}
	return "    " + before + ansi.Truncate(after, context, "…") + "\n    " + strings.Repeat(" ", ansi.StringWidth(before)) + "^"
}

// conditions compiles those over a record with the given fields. An empty one is most
// likely an unset variable, and is refused.
func (s *session) conditions(flag string, exprs []string, fields func() []string) (list []gate.Condition, err error) {
	for _, expr := range exprs {
		if strings.TrimSpace(expr) == "" {
			return nil, errors.New("the condition of " + flag + " is empty")
		}
		query, err := s.compileQuery(flag, expr, filter.Options{Args: s.flags.jq.Args, JSONArgs: s.flags.jq.JSONArgs})
		if err != nil {
			return nil, err
		}
		c := gate.Condition{Text: expr, Query: query}
		if err := c.Check(fields()); err != nil {
			return nil, fmt.Errorf("bad %s: %w", flag, err)
		}
		list = append(list, c)
	}
	return list, nil
}

// loadPrices is called only if a cost is needed, so that no other view fails on the file.
func (s *session) loadPrices() error {
	name := cmp.Or(s.flags.prices, s.env.getenv("CSTREAM_PRICES"))
	if name == "" || s.out.Tables.Priced {
		return nil
	}
	file, err := os.Open(name)
	if err == nil {
		s.out.Look.Prices, err = usage.ReadPrices(file)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("prices file %s: %w", name, verdict.WithoutPath(err))
	}
	s.gates.Prices, s.out.Tables.Priced = s.out.Look.Prices, true
	return nil
}

// loadZone refuses a zone that it does not know if results depend on it. Package
// time would take that for UTC, in silence.
func (s *session) loadZone(fields []string) error {
	s.out.Tables.Zone = time.Local
	name := strings.TrimPrefix(s.env.getenv("TZ"), ":")
	if name == "" || filepath.IsAbs(name) {
		return nil
	}
	zone, err := time.LoadLocation(name)
	if err == nil {
		s.out.Tables.Zone = zone
		return nil
	}
	byDate := slices.Contains(fields, string(usage.Day)) || slices.Contains(fields, string(usage.Week)) || slices.Contains(fields, string(usage.Month))
	isDate := func(text string) bool { return strings.Contains(text, "-") && len(text) <= len(time.DateOnly) }
	if byDate || isDate(s.flags.since) || isDate(s.flags.until) {
		return fmt.Errorf("TZ=%s names no known time zone; use a name such as UTC or Asia/Tokyo", name)
	}
	return nil
}

// chooseRuns has only the chosen runs count, each of them once, and returns the handler
// that is to come before their view. If that ranks other records, whose fields are given,
// --sort and --top are left to it.
func (s *session) chooseRuns(ranked []string) (h loop.Handler, err error) {
	if err := cmp.Or(s.loadPrices(), s.loadZone(ranked)); err != nil {
		return h, err
	}
	f := s.flags
	s.choice = &choose.Choice{Prices: s.out.Look.Prices, Judge: s.judge}
	if ranked == nil {
		s.choice.Ranking = f.ranking()
	}
	if err := cmp.Or(s.setTimes(), s.setWhere(), s.checkSortField(ranked)); err != nil {
		return h, err
	}
	s.gates.DeferTrips, s.out.Ranking = s.choice.Any(), f.ranking()
	if len(f.where) > 0 || ranked == nil && (f.sort == "answer" || f.sort == "changed" || f.sort == "tool_ms") {
		h.Needs.Keep = dedup.KeepOutline
	}
	stderr := s.screen.Stderr
	h.Start = func() error {
		stderr.ShowStatus(s.colored(stderr), s.in.progress)
		return nil
	}
	h.End = func() error {
		stderr.HideStatus()
		return nil
	}
	return h, nil
}

func (s *session) setTimes() (err error) {
	f, now, zone := s.flags, s.env.Now(), s.out.Tables.Zone
	if f.since != "" {
		if s.choice.Since, _, err = choose.ParseTime(f.since, now, zone); err != nil {
			return fmt.Errorf("bad value for --since: %w", err)
		}
	}
	if f.until != "" {
		if _, s.choice.Before, err = choose.ParseTime(f.until, now, zone); err != nil {
			return fmt.Errorf("bad value for --until: %w", err)
		}
	}
	return nil
}

func (s *session) setWhere() error {
	where, err := s.conditions("--where", s.flags.where, runFields)
	for _, c := range where {
		s.choice.Where = append(s.choice.Where, c.Query)
	}
	return err
}

func (s *session) checkSortField(fields []string) error {
	if s.flags.sort == "" {
		return nil
	}
	if fields == nil {
		fields = runFields()
	}
	if !slices.Contains(fields, s.flags.sort) {
		return errors.New("bad value for --sort: want one of " + strings.Join(fields, ", "))
	}
	return nil
}

func callFields() []string { return record.CallFields(record.HeavyFields) }

func runFields() []string { return record.RunFields((*record.Maker).Run) }
