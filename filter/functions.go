package filter

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/itchyny/gojq"

	"github.com/cstream/cstream/internal/rawjson"
)

// functions returns cstream's own query functions, and the jq functions that gojq leaves to
// the host program.
func (q *Query) functions() []gojq.CompilerOption {
	function := func(name string, f func(any) any) gojq.CompilerOption {
		return gojq.WithFunction(name, 0, 0, func(input any, _ []any) any { return f(input) })
	}
	return []gojq.CompilerOption{
		function("text", q.textOf),
		function("tool", q.toolOf),
		function("_rfc3339", secondsOf),
		function("debug", func(v any) any { return q.log(v, Output{[]any{"DEBUG:", v}}.String()+"\n") }),
		function("stderr", func(v any) any { return q.log(v, Output{v}.String()) }),
		function("input_filename", func(any) any { return q.filename() }),
	}
}

// dateFunctions lets fromdate accept fractions of a second, as in cstream's own timestamps.
// The functions are written in jq, because gojq's built-in definitions take precedence over
// functions written in Go.
const dateFunctions = `
	def fromdate: _rfc3339 // (strptime("%Y-%m-%dT%H:%M:%S%z") | mktime);
	def fromdateiso8601: fromdate;
	.`

func secondsOf(v any) any {
	text, _ := v.(string)
	t, err := time.Parse(time.RFC3339, text)
	if err != nil || !strings.Contains(text, ".") {
		return nil
	}
	return float64(t.UnixMicro()) / 1e6
}

// log writes text to stderr and passes v on.
func (q *Query) log(v any, text string) any {
	if _, err := io.WriteString(q.options.Stderr, text); err != nil {
		return err
	}
	return v
}

func (q *Query) filename() any {
	switch q.current.Source {
	case "":
		return nil
	case "-":
		return "<stdin>"
	}
	return q.current.Source
}

// variables returns the names and values of --arg, --argjson and $ARGS.
func variables(options Options) (names []string, values []any, err error) {
	named := map[string]any{}
	for name, text := range options.Args {
		named[name] = text
	}
	for name, text := range options.JSONArgs {
		value := new(rawjson.Tree).Parse([]byte(text))
		if !value.Present() {
			return nil, nil, fmt.Errorf("--argjson %s: the value is not valid JSON", name)
		}
		named[name] = build(value)
	}
	for name, value := range named {
		names, values = append(names, "$"+name), append(values, value)
	}
	return append(names, "$ARGS"), append(values, map[string]any{"named": named, "positional": []any{}}), nil
}

// inputIter supplies the values for the query functions input and inputs.
type inputIter struct{ q *Query }

func (it inputIter) Next() (any, bool) { return it.q.pull() }
