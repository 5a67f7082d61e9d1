package filter_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/itchyny/gojq"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/filter"
)

func values(t *testing.T, stream string) iter.Seq[decode.Value] {
	return func(yield func(decode.Value) bool) {
		d := decode.NewDecoder(strings.NewReader(stream))
		d.Verbatim = true
		for ev, err := range d.Events() {
			if err != nil {
				t.Fatal(err)
			}
			if ev.Kind != wire.EndOfInput && !ev.More && !yield(decode.Value{Source: "-", Line: ev.Line, JSON: ev.Raw, Members: ev.Members}) {
				return
			}
		}
	}
}

// ours runs a query with package filter. It returns each output as JSON, and the message of each error.
func ours(t *testing.T, expr, stream string, options filter.Options) (list []string) {
	t.Helper()
	query, err := filter.Compile(expr, options)
	if err != nil {
		return []string{"does not compile: " + err.Error()}
	}
	for output, err := range query.Run(t.Context(), values(t, stream)) {
		if failed := new(filter.RunError); errors.As(err, &failed) {
			list = append(list, failed.Err.Error())
		} else if err != nil {
			list = append(list, err.Error())
		} else {
			list = append(list, string(output.JSON()))
		}
	}
	return list
}

// gojqs is like ours, but uses plain gojq on values that encoding/json has decoded.
func gojqs(t *testing.T, expr, stream string) (list []string) {
	t.Helper()
	var code *gojq.Code
	tree, err := gojq.Parse(expr)
	if err == nil {
		code, err = gojq.Compile(tree)
	}
	if err != nil {
		return []string{"does not compile: " + err.Error()}
	}
	d := json.NewDecoder(strings.NewReader(stream))
	for d.UseNumber(); d.More(); {
		var input any
		if err := d.Decode(&input); err != nil {
			t.Fatal(err)
		}
		outputs := code.Run(input)
		for output, ok := outputs.Next(); ok; output, ok = outputs.Next() {
			if err, failed := output.(error); failed {
				list = append(list, err.Error())
				break
			}
			encoded, err := gojq.Marshal(output)
			if err != nil {
				t.Fatal(err)
			}
			list = append(list, string(encoded))
		}
	}
	return list
}

func compareWithGojq(t *testing.T, expr, stream string) {
	t.Helper()
	got := ours(t, expr, stream, filter.Options{})
	if strings.Contains(strings.Join(got, ""), "gojq crashed") {
		return // there is no result to compare with
	}
	if want := gojqs(t, expr, stream); !slices.Equal(got, want) {
		t.Fatalf("%s\non %s\ngot  %q\nwant %q", expr, stream, got, want)
	}
}

// A grammar maps each capital letter to the strings that can replace it. At the depth limit, only the
// first few choices are used (endings says how many), since they end the recursion.
type grammar map[rune]struct {
	endings int
	choices []string
}

var jq = grammar{
	'Q': {8, []string{
		`P`, `P`, `.`, `S`, `1`, `null`, `empty`, `length`,
		`select(C)`, `select(C) | Q`, `select(C) | P`, `select(C)P`, `select(C)[]`, `select(Q)`, `Q | Q`, `P | P`, `Q, Q`, `(Q)`, `(Q)P`, `(Q)?`,
		`Q // Q`, `(Q) + (Q)`, `(Q) == (Q)`, `(Q) and (Q)`, `[Q]`, `[Q][0]`, `{a: (Q), b}`, `{"a", type}`, `{(Q): 1}`, `{"\(Q)": 2}`, `{"\(Q)"}`, `"x\(Q)"`,
		`if Q then Q end`, `if Q then Q elif Q then Q else Q end`, `(Q) as $v | Q`, `(Q) as $v | $v, (Q)`, `(Q) as {$a} | $a`, `(Q) as [$a] ?// $a | {$a}`,
		`(Q) as {(Q): $a} | $a`, `.[Q]`, `.a[Q]`, `.a[(Q):(Q)]`, `.a."\(Q)"`, `.[]`, `.[]?`, `.?`, `..`, `keys`, `tojson`, `has("a")`, `not`, `type`, `-(Q)`, `@json "\(Q)"`, `@text`,
		`try (Q) catch .`, `error`, `(P = (Q))`, `(P |= (Q))`, `del(P)`, `del(P, P)`, `select(C) | del(P)`, `del(P)P`, `tojson | length`, `path(Q)`, `first(Q)`, `reduce limit(2; Q) as $v (.; Q)`, `(def select(f): 7; Q)`, `def select(f): f; Q`,
		`label $out | Q`, `$ENV.x`, `$__loc__.line`,
	}},
	'C': {2, []string{`.type == S`, `P == S`, `S == P`, `P != S`, `C and C`, `C or C`, `(C)`, `C and (Q)`, `P == "\(Q)"`, `P == S[0:1]`, `P? == S`}},
	'P': {6, []string{`.a`, `.b`, `.type`, `."a"`, `.["b"]`, `.""`, `.a.b`, `.b.a.a`, `.a["b"]`, `.a?`, `.a[0]`, `.a[]`}},
	'S': {4, []string{`"a"`, `"b"`, `""`, `"é"`}},
}

var jsonValues = grammar{
	'E': {1, []string{`{"type":V,"a":V,"b":V}`, `{K:V,K:V,K:V,K:V}`, `{ K : V }`, `{"type":"a","a":{"b":V}}`, `V`}},
	'V': {13, []string{
		`"a"`, `"b"`, `""`, `"\u0061"`, `"é"`, `"\u00e9\/\n\u0001\ud83c"`, "\"\x7f\\\\u\"", `null`, `true`, `false`, `0`, `1.10`, `123456789012345678901234`,
		`{}`, `[ ]`, `[V, V]`, `{K:V}`, `{K:V,K:V,K:V}`, `[[[[{"b":[[[{"b":V,"a":[V]}]]],"a":1}]]]]`,
	}},
	'K': {7, []string{`"a"`, `"b"`, `"type"`, `""`, `"\u0061"`, `"\"\t"`, `"é"`}},
}

// expand replaces each capital letter in symbols, recursively. Each byte of picks selects one choice.
// Once picks is used up, the first choice is always taken.
func (g grammar) expand(symbols string, depth int, picks *[]byte) string {
	var b strings.Builder
	for symbols != "" {
		size := 1
		if strings.HasPrefix(symbols, "$ENV") {
			size = 4
		}
		rule, ok := g[rune(symbols[0])]
		if !ok {
			b.WriteString(symbols[:size])
			symbols = symbols[size:]
			continue
		}
		choices, pick := rule.choices, 0
		if depth == 0 {
			choices = choices[:rule.endings]
		}
		if len(*picks) > 0 {
			pick, *picks = int((*picks)[0]), (*picks)[1:]
		}
		b.WriteString(g.expand(choices[pick%len(choices)], max(0, depth-1), picks))
		symbols = symbols[1:]
	}
	return b.String()
}

func compareGenerated(t *testing.T, queryPicks, eventPicks []byte) {
	t.Helper()
	compareWithGojq(t, jq.expand("Q", 3, &queryPicks), jsonValues.expand("E\nE\nE\n", 4, &eventPicks))
}

func TestGeneratedQueriesAgreeWithGojq(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	picks := make([]byte, 128)
	for range 10_000 {
		if _, err := random.Read(picks); err != nil {
			t.Fatal(err)
		}
		compareGenerated(t, picks[:32], picks[32:])
	}
}

func FuzzAgreesWithGojq(f *testing.F) {
	f.Add([]byte{10, 0, 0, 6}, []byte{3, 16, 0, 5})
	f.Fuzz(compareGenerated)
}

func TestRealQueriesAgreeWithGojq(t *testing.T) {
	demo, err := os.ReadFile("../testdata/demo.ndjson")
	if err != nil {
		t.Fatal(err)
	}
	for _, expr := range []string{
		`.`, `.text`, `.timestamp_ms`, `.usage.inputTokens`, `.message.content[0].text`, `.type.oops`, `{type, subtype}`, `[paths]`,
		`select(.type == "tool_call" and .subtype == "started") | .tool_call`, `select(.type == "result").duration_ms / 1000`,
	} {
		compareWithGojq(t, expr, string(demo))
	}
}

func TestJqsFlagsAndFunctions(t *testing.T) {
	const function = `{"type":"tool_call","subtype":"started","tool_call":{"function":{"name":"f","arguments":"{\"n\":1}"}}}`
	for _, c := range []struct {
		expr, stream, want, stderr string
		options                    filter.Options
	}{
		{expr: `[., input]`, stream: "1 2 3 4", want: `[1,2] [3,4]`},
		{expr: `select(.a == "x") | input.a`, stream: `{"a":"x"} {"a":"y"}`, want: `"y"`},
		{expr: `input_filename, [inputs], input_filename`, stream: "1 2", want: `null [1,2] "<stdin>"`, options: filter.Options{NullInput: true}},
		{expr: `.`, stream: "", want: `[]`, options: filter.Options{Slurp: true}},
		{expr: `., input`, stream: "1 2", want: `null [1,2]`, options: filter.Options{Slurp: true, NullInput: true}},
		{expr: `$a, $b, $ARGS`, stream: "0", want: `"1" 1.0 {"named":{"a":"1","b":1.0},"positional":[]}`,
			options: filter.Options{Args: map[string]string{"a": "1"}, JSONArgs: map[string]string{"b": " 1.0 "}}},
		{expr: `.`, want: `does not compile: --argjson b: the value is not valid JSON`, options: filter.Options{JSONArgs: map[string]string{"b": "1 2"}}},
		{expr: `$ENV.A, env.A`, stream: "0", want: `"b" "b"`, options: filter.Options{Environ: func() []string { return []string{"A=b"} }}},
		{expr: `debug | debug("m") | stderr`, stream: `"a"`, want: `"a"`, stderr: "[\"DEBUG:\",\"a\"]\n[\"DEBUG:\",\"m\"]\na"},
		{expr: `., halt_error(7), .`, stream: "1 2", want: `1 the query halted with status 7`},
		{expr: `tool, text`, stream: function + " 3", want: `{"args":{"n":1},"name":"f","result":null} null null null`},
		{expr: `text, (.message = "b" | text), ({event: .} | .event | text)`, stream: `{"type":"assistant","message":"hello"}`, want: `"hello" "b" "hello"`},
		{expr: `text, tool.name`, stream: `{"type":"item.completed","item":{"type":"agent_message","text":"a"}}`, want: `"a" null`},
		{expr: `text, tool.name`, stream: `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Bash","input":{}}]}}`, want: `null "shell"`},
		{expr: `tool.name`, stream: `{"type":"tool_use","sessionID":"s","part":{"tool":"bash","state":{"status":"completed"}}}`, want: `"shell"`},
		{expr: `tool`, stream: `{"type":"system","subtype":"task_notification","task_id":"1","status":"success"}`, want: `null`},
		{expr: `tool.name`, stream: `{"type":"tool_call","subtype":"completed","call_id":"1","tool_call":{"taskToolCall":{"result":` +
			`{"success":{"conversationSteps":[{"toolCall":{"readToolCall":{}}}]}}}}}`, want: `"task"`},
		{expr: `text`, stream: `{"type":"step_finish","sessionID":"s","part":{"reason":"stop"}}`, want: `null`},
		{expr: `text`, stream: `{"type":"message_end","message":{"role":"assistant","content":[{"type":"text","text":"a"}],"stopReason":"toolUse"}}`, want: `"a"`},
		{expr: `fromdate`, stream: `"1970-01-01T00:00:01.500Z" "1970-01-01T00:00:02Z"`, want: `1.5 2`},
		{expr: `def text: .a; text`, stream: `{"a":1}`, want: `1`},
	} {
		var stderr strings.Builder
		c.options.Stderr = &stderr
		if got := strings.Join(ours(t, c.expr, c.stream, c.options), " "); got != c.want || stderr.String() != c.stderr {
			t.Errorf("%s: got %s and %q, want %s and %q", c.expr, got, &stderr, c.want, c.stderr)
		}
	}
}

func TestASyntaxErrorHasItsPlace(t *testing.T) {
	for expr, want := range map[string]string{`.a & .b`: `& .b`, `.a |`: ``, `.nope | nope(1)`: `nope(1)`, `.a + $x`: `$x`} {
		_, err := filter.Compile(expr, filter.Options{})
		if bad := new(filter.SyntaxError); !errors.As(err, &bad) || expr[bad.Offset:] != want {
			t.Errorf("%s: got %#v, want the place to be %q", expr, err, want)
		}
	}
}

func TestCancellingEndsALoop(t *testing.T) {
	query, err := filter.Compile(`1, last(repeat(1))`, filter.Options{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, err = range query.Run(ctx, values(t, "1 2")) {
		cancel()
	}
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// A canceller ends a context when it is written to.
type canceller context.CancelFunc

func (cancel canceller) Write(p []byte) (int, error) {
	cancel()
	return len(p), nil
}

func TestCancellingEndsEachKindOfLoop(t *testing.T) {
	for _, loop := range []string{
		`def f: f; f`, `repeat(.)`, `recurse(.)`, `while(true; .)`, `until(false; .)`, `range(infinite)`, `[1, 2] | combinations(99)`,
	} {
		ctx, cancel := context.WithCancel(t.Context())
		query, err := filter.Compile(`debug | (`+loop+`) | empty`, filter.Options{Stderr: canceller(cancel)})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := query.Test(ctx, decode.Value{JSON: []byte("1")}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", loop, err)
		}
	}
}

func TestAPanicInGojqIsAnError(t *testing.T) {
	got := ours(t, `path(label $out | .)`, "1 2", filter.Options{})
	if len(got) != 2 || !strings.Contains(got[1], "gojq crashed") {
		t.Errorf("got %q", got)
	}
}

func TestCancellingEndsAShortcut(t *testing.T) {
	query, err := filter.Compile(`.a`, filter.Options{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	outputs := 0
	for _, err = range query.Run(ctx, values(t, `{"a":1} {"a":2} {"a":3}`)) {
		outputs++
		cancel()
	}
	if outputs != 2 || !errors.Is(err, context.Canceled) {
		t.Errorf("got %d outputs and %v", outputs, err)
	}
}

func TestDescendingAgreesWithGojq(t *testing.T) {
	const event = `{"b":[1,{"d":null,"c":"x"}],"a":{}}`
	for query, want := range map[string]string{
		`[..]`:                        `[{"a":{},"b":[1,{"c":"x","d":null}]},{},[1,{"c":"x","d":null}],1,{"c":"x","d":null},"x",null]`,
		`[.. | .c? | values]`:         `["x"]`,
		`(.. | numbers) |= 2 | .b[0]`: `2`,
		`[path(..)] | length`:         `7`,
	} {
		q, err := filter.Compile(query, filter.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var got string
		for output, err := range q.Run(t.Context(), slices.Values([]decode.Value{{JSON: []byte(event)}})) {
			got += fmt.Sprint(output, err)
		}
		if got != want+" <nil>" {
			t.Errorf("%s gives %s", query, got)
		}
	}
}
