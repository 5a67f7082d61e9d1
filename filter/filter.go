// Package filter runs jq queries over an agent's events, or over any other JSON values.
//
// Call [Compile] once. Then call [Query.Run] to get the query's outputs for a sequence of values, or
// [Query.Test] to use the query as a condition on one value. Queries are run by gojq, and have two extra
// functions: text returns what the user or the agent says in an event, and tool returns the name, args
// and result of the event's tool call.
//
// For speed, the package builds only the fields that a query can read, and answers the simplest
// queries without gojq. If it cannot tell which fields a query reads, it gives gojq the whole value.
package filter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/cstream/cstream/decode"
)

// Options correspond to jq's flags, and give a query its environment and stderr.
type Options struct {
	NullInput bool // -n: run once, on null; input and inputs read the values
	Slurp     bool // -s: read all the values into one array

	Args     map[string]string // --arg
	JSONArgs map[string]string // --argjson

	Environ func() []string // for $ENV; nil means an empty environment
	Stderr  io.Writer       // for debug and stderr; nil discards
}

// A Query is a compiled query. It runs on one goroutine at a time.
type Query struct {
	options   Options
	code      *gojq.Code
	variables []any
	fields    map[string][]string
	shortcut  shortcut
	builder   builder

	mayLoop   bool               // the query may not end by itself
	usesInput bool               // the query may call input or inputs
	pull      func() (any, bool) // gives input and inputs the next value
	current   decode.Value       // the last value read
	built     map[string]any     // the object that gojq was given for current; valid as long as current's slices are
	parser    decode.LineParser
}

// A query can run for ever, or nearly so, only if it contains one of the loopKeywords.
var loopKeywords = []string{"def", "repeat", "recurse", "while", "until", "range", "combinations"}

// Compile compiles a query. A mistake in its syntax is returned as a *SyntaxError.
func Compile(expr string, options Options) (*Query, error) {
	tree, err := parse(expr)
	if err != nil {
		return nil, err
	}
	if options.Stderr == nil {
		options.Stderr = io.Discard
	}
	names, values, err := variables(options)
	if err != nil {
		return nil, err
	}
	found := findFields(tree, options.Args)
	q := &Query{options: options, variables: values, fields: found.fields, shortcut: analyse(tree, found)}
	q.mayLoop = slices.ContainsFunc(loopKeywords, func(word string) bool { return strings.Contains(expr, word) })
	if strings.Contains(expr, "fromdate") {
		dates, _ := gojq.Parse(dateFunctions) // dateFunctions always parses
		tree.FuncDefs = append(dates.FuncDefs, tree.FuncDefs...)
	}
	compilerOptions := append(q.functions(), gojq.WithIterFunction("_descend", 0, 0, descend), gojq.WithVariables(names), gojq.WithEnvironLoader(options.Environ))
	// gojq refuses to compile input and inputs unless it is given a source for them. Compiling
	// without a source first therefore shows whether the query uses them.
	q.code, err = gojq.Compile(tree, compilerOptions...)
	if err != nil {
		q.usesInput = true
		q.code, err = gojq.Compile(tree, append(compilerOptions, gojq.WithInputIter(inputIter{q}))...)
	}
	if err != nil {
		return nil, compileError(expr, err)
	}
	return q, nil
}

// Run yields the query's outputs for each value, as the value arrives. After a *RunError it
// goes on with the next value. It ends after a *HaltError, or after yielding ctx's error.
// Cancelling ctx also stops a query that loops.
func (q *Query) Run(ctx context.Context, values iter.Seq[decode.Value]) iter.Seq2[Output, error] {
	return func(yield func(Output, error) bool) {
		q.current, q.built = decode.Value{}, nil
		if q.ReadsInput() {
			q.runPulling(ctx, values, yield)
			return
		}
		for v := range values {
			if !q.RunOn(ctx, v, yield) {
				return
			}
		}
	}
}

// ReadsInput reports whether the query reads values by itself, as it does with NullInput,
// Slurp or a call of input. Such a query must be run with Run, not RunOn.
func (q *Query) ReadsInput() bool { return q.usesInput || q.options.NullInput || q.options.Slurp }

// RunOn runs the query on one value and passes the outputs to yield. It is one step of Run,
// for a caller that receives values one at a time. It reports whether to go on to the next
// value.
func (q *Query) RunOn(ctx context.Context, v decode.Value, yield func(Output, error) bool) bool {
	if ctx.Err() != nil {
		yield(Output{}, ctx.Err())
		return false
	}
	// The shortcut must agree with evaluate on the whole value.
	s, b, isObject := &q.shortcut, &q.builder, v.JSON[0] == '{'
	q.current = v
	b.Recycle()
	if isObject {
		if s.rulesOut(b, v) {
			return true
		}
		if answer, ok := s.answer(b, v); ok {
			return yield(answer, nil)
		}
	}
	var input any
	if isObject && s.fields != nil {
		input = b.buildFields(v, s.fields)
	} else {
		input = b.build(v.JSON)
	}
	q.built, _ = input.(map[string]any)
	return q.evaluate(ctx, input, yield)
}

// runPulling runs a query that reads values by itself.
func (q *Query) runPulling(ctx context.Context, values iter.Seq[decode.Value], yield func(Output, error) bool) {
	pull, stop := iter.Pull(q.inputs(values))
	defer stop()
	q.pull = pull
	if q.options.NullInput {
		q.evaluate(ctx, nil, yield)
		return
	}
	for input, ok := pull(); ok && q.evaluate(ctx, input, yield); {
		input, ok = pull()
	}
}

// Test reports whether any output of the query on v is neither false nor null.
func (q *Query) Test(ctx context.Context, v decode.Value) (bool, error) {
	for output, err := range q.Run(ctx, slices.Values([]decode.Value{v})) {
		if err != nil || output.IsTrue() {
			return err == nil, err
		}
	}
	return false, nil
}

// inputs yields each value with all its fields. With Slurp it yields one array of all the
// values.
func (q *Query) inputs(values iter.Seq[decode.Value]) iter.Seq[any] {
	return func(yield func(any) bool) {
		all := []any{}
		for q.current = range values {
			q.builder.Recycle()
			input := q.builder.build(q.current.JSON)
			if q.options.Slurp {
				all = append(all, input)
			} else if !yield(input) {
				return
			}
		}
		if q.options.Slurp {
			yield(all)
		}
	}
}

// evaluate runs the query on one input with gojq, and reports whether to go on.
func (q *Query) evaluate(ctx context.Context, input any, yield func(Output, error) bool) bool {
	watched := context.Background() // gojq takes up to a third longer if it must check a context at every step
	if q.mayLoop {
		watched = ctx
	}
	outputs := q.code.RunWithContext(watched, input, q.variables...)
	for {
		output, ok := nextOrError(outputs)
		if !ok {
			return true
		}
		err, failed := output.(error)
		if !failed {
			if !yield(Output{output}, nil) {
				return false
			}
			continue
		}
		if halt := new(gojq.HaltError); errors.As(err, &halt) {
			yield(Output{}, haltError(halt))
			return false
		}
		if ctx.Err() != nil {
			yield(Output{}, ctx.Err())
			return false
		}
		return yield(Output{}, &RunError{Source: q.current.Source, Line: q.current.Line, Err: err})
	}
}

// nextOrError returns gojq's next output. It turns a panic in gojq into an error, since a
// crash would also end the agent's run, which costs money. TestAPanicInGojqIsAnError has a
// query that needs this.
func nextOrError(outputs gojq.Iter) (output any, ok bool) {
	defer func() {
		if cause := recover(); cause != nil {
			output, ok = fmt.Errorf("gojq crashed on this query: %v", cause), true
		}
	}()
	return outputs.Next()
}
