// Package filter runs jq queries, with gojq, over events or records.
//
// It builds only the fields that a query can reach, and answers the simplest
// queries itself. Whatever it does not fully understand goes to gojq whole.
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

// Options are jq's flags, and its view of the process.
type Options struct {
	NullInput bool // -n: run once, on null; input and inputs read the values
	Slurp     bool // -s: read all the values into one array

	Args     map[string]string // --arg
	JSONArgs map[string]string // --argjson

	Environ func() []string // for $ENV; nil gives an empty one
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
	pull      func() (any, bool) // what they call
	current   decode.Value       // the last value read
	built     map[string]any     // what gojq was given for it, while its slices hold
	parser    decode.LineParser
}

// loopWords are those of which a query needs one to go on for ever, or nearly so.
var loopWords = []string{"def", "repeat", "recurse", "while", "until", "range", "combinations"}

// Compile compiles a query. If its syntax is at fault, the error is a *SyntaxError.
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
	r := reachOf(tree, options.Args)
	q := &Query{options: options, variables: values, fields: r.fields, shortcut: analyse(tree, r)}
	q.mayLoop = slices.ContainsFunc(loopWords, func(word string) bool { return strings.Contains(expr, word) })
	if strings.Contains(expr, "fromdate") {
		dates, _ := gojq.Parse(dateFunctions) // it is valid
		tree.FuncDefs = append(dates.FuncDefs, tree.FuncDefs...)
	}
	compilerOptions := append(q.functions(), gojq.WithIterFunction("_descend", 0, 0, descend), gojq.WithVariables(names), gojq.WithEnvironLoader(options.Environ))
	// gojq refuses input and inputs unless it is given a source for them, which
	// tells whether the query has them.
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

// Run yields the query's outputs for each value, as it arrives. After a
// *RunError it goes on with the next value. A *HaltError ends it, and so does
// the error of ctx, which stops a query that loops.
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

// ReadsInput reports whether the query reads values by itself, as with NullInput, Slurp
// or a call of input, and so needs Run.
func (q *Query) ReadsInput() bool { return q.usesInput || q.options.NullInput || q.options.Slurp }

// RunOn is one step of Run, for a caller that is handed its values one at a time. It
// reports whether the query goes on.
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
		input = b.buildSome(v, s.fields)
	} else {
		input = b.build(v.JSON)
	}
	q.built, _ = input.(map[string]any)
	return q.evaluate(ctx, input, yield)
}

// runPulling lets the query read values itself.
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

// inputs builds each value whole, or with Slurp one array of them.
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

// evaluate has gojq run the query, and reports whether to go on.
func (q *Query) evaluate(ctx context.Context, input any, yield func(Output, error) bool) bool {
	watched := context.Background() // to watch a context at every step takes gojq up to a third longer
	if q.mayLoop {
		watched = ctx
	}
	outputs := q.code.RunWithContext(watched, input, q.variables...)
	for {
		output, ok := next(outputs)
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

// next makes an error of a panic in gojq, which must not take a paid run down
// with it. TestAPanicInGojqIsAnError has a query that needs this.
func next(outputs gojq.Iter) (output any, ok bool) {
	defer func() {
		if cause := recover(); cause != nil {
			output, ok = fmt.Errorf("gojq broke down on this query: %v", cause), true
		}
	}()
	return outputs.Next()
}
