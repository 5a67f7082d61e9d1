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
	"github.com/cstream/cstream/cmd/internal/records"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/filter"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/fields"
	"github.com/cstream/cstream/usage"
)

// This file turns the text of flags into the values that the handlers need.

// compile compiles the query and the gates, which every view accepts. It reads no input.
func (s *session) compile() (err error) {
	f := s.flags
	if f.hasQuery {
		s.out.Values.Query, err = s.compileQuery("query", f.query, f.jq)
	}
	var failErr, stopErr, pricesErr error
	s.gates.FailIf, failErr = conditions(s, "--fail-if", f.failIf, records.FullCalls)
	s.gates.StopIf, stopErr = conditions(s, "--stop-if", f.stopIf, records.FullCalls)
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

// conditions compiles the jq conditions of a flag, and checks them against the record they see.
// It refuses an empty condition, which most likely comes from an unset variable.
func conditions[T any](s *session, flag string, exprs []string, record fields.Table[T]) (list []gate.Condition, err error) {
	for _, expr := range exprs {
		if strings.TrimSpace(expr) == "" {
			return nil, errors.New("the condition of " + flag + " is empty")
		}
		query, err := s.compileQuery(flag, expr, filter.Options{Args: s.flags.jq.Args, JSONArgs: s.flags.jq.JSONArgs})
		if err != nil {
			return nil, err
		}
		c := gate.Condition{Text: expr, Query: query}
		if err := gate.CheckCondition(c, record); err != nil && flag == "--where" {
			return nil, fmt.Errorf("bad --where: %w; --where chooses runs; to choose calls or other records, use -q 'select(…)'", err)
		} else if err != nil {
			return nil, fmt.Errorf("bad %s: %w", flag, err)
		}
		list = append(list, c)
	}
	return list, nil
}

// loadPrices reads the prices file, if there is one, and adds the list prices. Call it only where a
// cost is needed, so that a bad file does not break the other views.
func (s *session) loadPrices() error {
	name := cmp.Or(s.flags.prices, s.env.getenv("CSTREAM_PRICES"))
	if name == "none" || s.out.HasPrices {
		return nil
	}
	var prices usage.Prices
	if name != "" {
		file, err := os.Open(name)
		if err == nil {
			prices, err = usage.ReadPrices(file)
			err = cmp.Or(err, file.Close())
		}
		if err != nil {
			return fmt.Errorf("prices file %s: %w", name, verdict.WithoutPath(err))
		}
	}
	s.gates.Prices = prices.WithList()
	s.out.Look.Prices, s.out.HasPrices = s.gates.Prices, true
	return nil
}

// loadZone sets the output's time zone from $TZ. Package time silently uses UTC for an unknown zone, so
// loadZone returns an error for an unknown zone if the results depend on it.
func (s *session) loadZone() error {
	s.out.Zone = time.Local
	name := strings.TrimPrefix(s.env.getenv("TZ"), ":")
	if name == "" || filepath.IsAbs(name) {
		return nil
	}
	zone, err := time.LoadLocation(name)
	if err == nil {
		s.out.Zone = zone
		return nil
	}
	byDate := slices.ContainsFunc(records.Periods, s.flags.by.has)
	isDate := func(text string) bool { return strings.Contains(text, "-") && len(text) <= len(time.DateOnly) }
	if byDate || isDate(s.flags.since) || isDate(s.flags.until) {
		return fmt.Errorf("TZ=%s is not a known time zone; use a name such as UTC or Asia/Tokyo", name)
	}
	return nil
}

// chooseRuns sets up the Chooser to select runs, drop duplicates and add prices. It returns a
// handler that shows the progress of reading, which must come before the view's handlers.
//
// sortFields are the fields that --sort may name. If ranksRuns is set, --sort and --top apply to
// the runs. Otherwise the view applies them to its own rows.
func (s *session) chooseRuns(sortFields []string, ranksRuns bool) ([]loop.Handler, error) {
	f := s.flags
	if err := cmp.Or(s.loadPrices(), s.loadZone()); err != nil {
		return nil, err
	}
	if err := cmp.Or(s.setTimes(), s.setWhere()); err != nil {
		return nil, err
	}
	if f.reverse && f.sort == "" {
		return nil, errors.New("--reverse needs --sort")
	}
	if f.sort != "" && !slices.Contains(sortFields, f.sort) {
		return nil, errors.New("bad value for --sort: want one of " + strings.Join(sortFields, ", "))
	}
	s.chooser.Ledger, s.out.Order = &usage.Ledger{Prices: s.out.Look.Prices}, fields.Order{Field: f.sort, Reverse: f.reverse, Top: int(f.top.Value)}
	if ranksRuns {
		s.chooser.Ranking = records.Runs.Ranking(s.out.Order)
	}
	s.gates.DeferTrips, s.out.Undated = s.chooser.MayLeaveOut(), &s.chooser.Undated

	stderr := s.screen.Stderr
	var h loop.Handler
	h.Start = func() error {
		stderr.ShowStatus(s.colored(stderr), s.in.progress)
		return nil
	}
	h.End = func() error {
		stderr.HideStatus()
		return nil
	}
	if f.where != nil || ranksRuns && records.NeedActivity(f.sort) {
		h.Keep, h.UsesDisk = dedup.KeepOutline, true
		h.Needs.Comparisons = records.NeedComparisons(f.sort) || slices.ContainsFunc(s.chooser.Where, records.QueryNeedsComparisons)
	}
	return []loop.Handler{h}, nil
}

func (s *session) setTimes() (err error) {
	f, now, zone := s.flags, s.env.Now(), s.out.Zone
	if f.since != "" {
		if s.chooser.Since, _, err = choose.ParseTime(f.since, now, zone); err != nil {
			return fmt.Errorf("bad value for --since: %w", err)
		}
	}
	if f.until != "" {
		if _, s.chooser.Before, err = choose.ParseTime(f.until, now, zone); err != nil {
			return fmt.Errorf("bad value for --until: %w", err)
		}
	}
	return nil
}

func (s *session) setWhere() error {
	where, err := conditions(s, "--where", s.flags.where, records.Runs)
	for _, c := range where {
		s.chooser.Where = append(s.chooser.Where, c.Query)
	}
	return err
}
