package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"iter"
	"sync"

	"github.com/cstream/cstream/cmd/internal/choose"
	"github.com/cstream/cstream/cmd/internal/console"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/filter"
	"github.com/cstream/cstream/internal/escape"
	"github.com/cstream/cstream/internal/record"
	"github.com/cstream/cstream/internal/table"
	"github.com/cstream/cstream/render"
)

// An output is stdout, with all that a view needs to write to it.
type output struct {
	w       *buffer
	screen  *console.Console
	isFile  bool
	noColor bool
	flags   *flags
	look    render.Options
	tables  table.Usage
	runners escape.Runners
	ranking choose.Ranking

	ctx     context.Context // of the query
	query   *filter.Query   // nil if there is none
	verdict *verdict.Verdict

	// concludeGates may be called once all runs are read. It says which gates tripped.
	concludeGates func() []string
}

func newOutput(env *Env, f *flags, screen *console.Console, v *verdict.Verdict) *output {
	o := &output{
		w: &buffer{w: bufio.NewWriterSize(screen.Stdout, 64<<10)}, screen: screen, noColor: env.getenv("NO_COLOR") != "",
		flags: f, runners: escape.RunnersIn(env.getenv), verdict: v,
	}
	if info := statOf(env.Stdout); info != nil {
		o.isFile = info.Mode().IsRegular()
	}
	o.look = render.Options{Color: o.colored(screen.Stdout), Thinking: f.thinking}
	if screen.Stdout.Terminal {
		o.look.Width, o.tables.Bars = screen.Stdout.Width, true
	}
	return o
}

func (o *output) colored(stream *console.Stream) bool {
	return o.flags.color.has("always") || !o.flags.color.has("never") && stream.Smart && !o.noColor
}

// defused returns the output for a view for people, which may go to a CI log.
func (o *output) defused() io.Writer { return o.runners.Defuse(o.w) }

func (o *output) table(t *table.Table, format *choice) error {
	if format.has("markdown") {
		return t.WriteMarkdown(o.w)
	}
	options := table.Options{Color: o.look.Color}
	if o.look.Width != nil {
		options.Width = o.look.Width()
	}
	return t.WriteText(o.defused(), options)
}

func (o *output) csv(model decode.Value, records iter.Seq[decode.Value]) error {
	return record.WriteCSV(o.w, model, records)
}

// values prints a view's JSON values, or what the query makes of them.
func (o *output) values(values iter.Seq[decode.Value]) error {
	p := &record.Printer{W: o.w, Terminal: o.screen.Stdout.Terminal, Color: o.look.Color, Compact: o.flags.compact, Joined: o.flags.joined}
	if o.query != nil {
		return o.queryOutputs(p, o.query.Run(o.ctx, values))
	}
	for v := range values {
		if err := p.JSON(v.JSON); err != nil {
			return err
		}
	}
	return nil
}

func (o *output) queryOutputs(p *record.Printer, outputs iter.Seq2[filter.Output, error]) error {
	f := o.flags
	bare, lastIsTrue := !f.json || f.raw || f.joined, false
	for output, err := range outputs {
		if err != nil {
			o.verdict.QueryError(err)
			lastIsTrue = lastIsTrue || errors.As(err, new(*filter.HaltError)) // a halt has its own status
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
		lastIsTrue = output.IsTrue()
	}
	if f.judged && !lastIsTrue {
		o.verdict.Trip()
	}
	return nil
}

// A buffer is a bufio.Writer that a timer may use too.
type buffer struct {
	mu sync.Mutex
	w  *bufio.Writer
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.w.Write(p)
}

func (b *buffer) WriteString(s string) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.w.WriteString(s)
}

func (b *buffer) Flush() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.w.Flush()
}
