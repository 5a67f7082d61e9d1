package filter

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/itchyny/gojq"
)

// functions returns cstream's own functions, and those of jq that gojq leaves
// to the program around it.
func (q *Query) functions() []gojq.CompilerOption {
	function := func(name string, f func(any) any) gojq.CompilerOption {
		return gojq.WithFunction(name, 0, 0, func(input any, _ []any) any { return f(input) })
	}
	return []gojq.CompilerOption{
		function("text", textOf),
		function("tool", q.toolOf),
		function("debug", func(v any) any { return q.log(v, Output{[]any{"DEBUG:", v}}.String()+"\n") }),
		function("stderr", func(v any) any { return q.log(v, Output{v}.String()) }),
		function("input_filename", func(any) any { return q.filename() }),
	}
}

// functionFields lists the fields of an event that cstream's functions read.
var functionFields = map[string][]string{
	"text": {"type", "message"},
	"tool": {"type", "tool_call"},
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

// field returns v[key], or nil if v is no object.
func field(v any, key string) any {
	object, _ := v.(map[string]any)
	return object[key]
}

func textOf(event any) any {
	if kind := field(event, "type"); kind != "user" && kind != "assistant" {
		return nil
	}
	content := field(field(event, "message"), "content")
	if text, ok := content.(string); ok {
		return text
	}
	var text strings.Builder
	blocks, _ := content.([]any)
	for _, block := range blocks {
		if part, ok := field(block, "text").(string); ok && field(block, "type") == "text" {
			text.WriteString(part)
		}
	}
	return text.String()
}

func (q *Query) toolOf(event any) any {
	if field(event, "type") != "tool_call" {
		return nil
	}
	call, _ := field(event, "tool_call").(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(call)) {
		if name, ok := strings.CutSuffix(key, "ToolCall"); ok && name != "" && call[key] != nil {
			return map[string]any{"name": name, "args": field(call[key], "args"), "result": field(call[key], "result")}
		}
	}
	function := call["function"]
	if function == nil {
		return nil
	}
	args := field(function, "arguments")
	if text, ok := args.(string); ok {
		if parsed, ok := parseJSON(text); ok {
			args = parsed
		}
	}
	return map[string]any{"name": field(function, "name"), "args": args, "result": field(function, "result")}
}

// variables returns the names and values of --arg, --argjson and $ARGS.
func variables(options Options) (names []string, values []any, err error) {
	named := map[string]any{}
	for name, text := range options.Args {
		named[name] = text
	}
	for name, text := range options.JSONArgs {
		value, ok := parseJSON(text)
		if !ok {
			return nil, nil, fmt.Errorf("--argjson %s: the value is not valid JSON", name)
		}
		named[name] = value
	}
	for name, value := range named {
		names, values = append(names, "$"+name), append(values, value)
	}
	return append(names, "$ARGS"), append(values, map[string]any{"named": named, "positional": []any{}}), nil
}

// inputIter feeds input and inputs.
type inputIter struct{ q *Query }

func (it inputIter) Next() (any, bool) { return it.q.pull() }
