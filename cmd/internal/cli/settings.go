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
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/filter"
	"github.com/cstream/cstream/internal/escape"
	"github.com/cstream/cstream/internal/record"
	"github.com/cstream/cstream/usage"
)

// This file turns the text of flags into what the stages take.

func (p *pipeline) compileQuery() (err error) {
	if p.flags.hasQuery {
		p.out.query, err = p.compile("query", p.flags.query, p.flags.jq)
	}
	return err
}

func (p *pipeline) compile(name, expr string, options filter.Options) (*filter.Query, error) {
	options.Environ, options.Stderr = func() []string { return p.env.Environ }, p.verdict.Stderr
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
	before = escape.OneLine(strings.ReplaceAll(before, "\t", " "))
	if excess := ansi.StringWidth(before) - context; excess > 0 {
		before = ansi.TruncateLeft(before, excess, "…")
	}
	return "    " + before + ansi.Truncate(after, context, "…") + "\n    " + strings.Repeat(" ", ansi.StringWidth(before)) + "^"
}

// conditions refuses an empty one, which is most likely an unset variable.
func (p *pipeline) conditions(flag string, exprs []string) (list []gate.Condition, err error) {
	for _, expr := range exprs {
		if strings.TrimSpace(expr) == "" {
			return nil, errors.New("the condition of " + flag + " is empty")
		}
		query, err := p.compile(flag, expr, filter.Options{Args: p.flags.jq.Args, JSONArgs: p.flags.jq.JSONArgs})
		if err != nil {
			return nil, err
		}
		list = append(list, gate.Condition{Text: expr, Query: query})
	}
	return list, nil
}

func (p *pipeline) compileGates() error {
	p.gates = &gate.Gates{Rules: p.flags.limits, Verdict: p.verdict}
	var failErr, stopErr error
	p.gates.FailIf, failErr = p.conditions("--fail-if", p.flags.failIf)
	p.gates.StopIf, stopErr = p.conditions("--stop-if", p.flags.stopIf)
	return cmp.Or(failErr, stopErr)
}

func (p *pipeline) loadPrices() error {
	name := cmp.Or(p.flags.prices, p.env.getenv("CSTREAM_PRICES"))
	if name == "" || !p.view.showsCost && p.view.runs == nil && p.gates.MaxCost == nil {
		return nil
	}
	file, err := os.Open(name)
	if err == nil {
		p.ledger.Prices, err = usage.ReadPrices(file)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("prices file %s: %w", name, verdict.WithoutPath(err))
	}
	p.out.look.Prices, p.out.tables.Priced = p.ledger.Prices, true
	return nil
}

// loadZone refuses a zone that it does not know if results depend on it. Package
// time would take that for UTC, in silence.
func (p *pipeline) loadZone() error {
	p.out.tables.Zone = time.Local
	name := strings.TrimPrefix(p.env.getenv("TZ"), ":")
	if name == "" || filepath.IsAbs(name) || p.view.runs == nil {
		return nil
	}
	zone, err := time.LoadLocation(name)
	if err == nil {
		p.out.tables.Zone = zone
		return nil
	}
	byDate := slices.ContainsFunc(p.view.groupBy, func(k usage.Key) bool { return k == usage.Day || k == usage.Week || k == usage.Month })
	if byDate || len(p.flags.since) == len(time.DateOnly) || len(p.flags.until) == len(time.DateOnly) {
		return fmt.Errorf("TZ=%s names no known time zone; use a name such as UTC or Asia/Tokyo", name)
	}
	return nil
}

func (p *pipeline) compileChoice() (err error) {
	f, zone := p.flags, p.out.tables.Zone
	if f.since != "" {
		p.filter.Since, _, err = choose.ParseTime(f.since, p.env.Now(), zone)
		if err != nil {
			return fmt.Errorf("bad value for --since: %w", err)
		}
	}
	if f.until != "" {
		_, p.filter.Before, err = choose.ParseTime(f.until, p.env.Now(), zone)
		if err != nil {
			return fmt.Errorf("bad value for --until: %w", err)
		}
	}
	where, err := p.conditions("--where", f.where)
	if err != nil {
		return err
	}
	for _, c := range where {
		p.filter.Where = append(p.filter.Where, c.Query)
	}
	p.filter.OnError = func(err error) { p.verdict.ConditionError("--where", err) }
	if len(where) > 0 || f.sort == "answer" || f.sort == "changed" {
		p.view.keep = max(p.view.keep, dedup.KeepOutline)
	}
	p.out.ranking = choose.Ranking{Field: f.sort, Top: int(f.top.Value)}
	return p.checkSortField()
}

func (p *pipeline) checkSortField() error {
	if p.flags.sort == "" {
		return nil
	}
	fields := runFields()
	if p.view.groupBy != nil {
		fields = record.Fields(record.BlankGroup(p.view.groupBy))
	}
	if !slices.Contains(fields, p.flags.sort) {
		return errors.New("bad value for --sort: want one of " + strings.Join(fields, ", "))
	}
	return nil
}

func runFields() []string { return record.Fields(new(record.Maker).Run(record.BlankRun())) }
