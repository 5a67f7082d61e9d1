package cli

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/filter"
	"github.com/cstream/cstream/render"
)

func (s *session) compileQuery() (err error) {
	if !s.flags.hasQuery {
		return nil
	}
	options := s.flags.jq
	options.Environ, options.Stderr = os.Environ, s.report
	s.query, err = filter.Compile(s.flags.query, options)
	if bad := new(filter.SyntaxError); errors.As(err, &bad) {
		return fmt.Errorf("bad query: %w\n%s", err, pointAt(bad.Query, bad.Offset))
	} else if err != nil {
		return fmt.Errorf("bad query: %w", err)
	}
	return nil
}

// pointAt returns the line of query that holds offset, with a caret under it.
func pointAt(query string, offset int) string {
	const context = 60
	before := query[strings.LastIndexByte(query[:offset], '\n')+1 : offset]
	after, _, _ := strings.Cut(query[offset:], "\n")
	before = render.OneLine(strings.ReplaceAll(before, "\t", " "))
	if excess := ansi.StringWidth(before) - context; excess > 0 {
		before = ansi.TruncateLeft(before, excess, "…")
	}
	return "    " + before + ansi.Truncate(after, context, "…") + "\n    " + strings.Repeat(" ", ansi.StringWidth(before)) + "^"
}

// printValues prints a view's JSON values, or what the query makes of them.
func (s *session) printValues(values iter.Seq[decode.Value]) error {
	p := &render.Printer{W: s.out, Options: s.look, Compact: s.flags.compact, Joined: s.flags.joined}
	if s.query != nil {
		return s.printOutputs(p, s.query.Run(s.queryTime, values))
	}
	for v := range values {
		if err := p.JSON(v.JSON); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) printOutputs(p *render.Printer, outputs iter.Seq2[filter.Output, error]) error {
	f := s.flags
	bare := !f.json || f.raw || f.joined
	s.report.falsy = f.judged
	for output, err := range outputs {
		if err != nil {
			s.report.queryError(err)
			continue
		}
		if output.IsNull() && !f.json {
			continue
		}
		if text, ok := output.Text(); ok && bare {
			err = p.Text(text)
		} else {
			err = p.JSON(output.JSON())
		}
		if err != nil {
			return err
		}
		s.report.falsy = f.judged && !output.IsTrue()
	}
	return nil
}
