package answer

import (
	"strings"
	"testing"
)

const (
	object = `{"type":"object","properties":{"a":{"type":"integer"}}}`
	cents  = `{"type":"array","items":{"multipleOf":0.01}}`
	array  = `{"$schema":"http://json-schema.org/draft-07/schema#","type":"array"}`
)

func TestTheLastWholeValueIsTheAnswer(t *testing.T) {
	for _, c := range []struct{ schema, answer, want string }{
		{object, "{\n \"a\": 1\n}", `{"a":1}`},
		{object, "Not {\"a\":1} but\n```json\n{\"a\": 2, \"b\": \"} \\\" {\"}\n```\nSee [1].", `{"a":2,"b":"} \" {"}`},
		{object, `{"a":1} uses interface{}, ${HOME}, {braces} and f({b: 1}) {`, `{"a":1}`},
		{object, "```\n{\"a\": \n```\nAgain: {\"a\":12345678901234567890}", `{"a":12345678901234567890}`},
		{object, `{"a":1} then {"b": {"a":2}, `, "not valid"},
		{object, `{"a":1} then {"a":2,}`, "not valid"},
		{object, `{"a":1} then {b: {"a":2}}`, "not valid"},
		{object, `{"a":1} then {'a': 2}`, "not valid"},
		{object, `{"a":1} then [{"a":2}]`, "at root: type"},
		{object, `{"a":1} then {"a":"two"}`, "at /properties/a: type"},
		{object, "{ // review\n \"a\":\"fail\", \"b\":{\"a\":1}}", "not valid"},
		{object, `{ /* cut short */ b: {"a":1}`, "not valid"},
		{object, `{“b”: {"a":1}`, "not valid"},
		{object, `{a:"fail", b:{"a":1}}`, "not valid"},
		{object, `"a":"fail", "b":{"a":1}`, "not valid"},
		{object, "\"a\":\"fail\",\n  \"b\": {\"a\":1}", "not valid"},
		{object, `b: {"a":1}, "a": "fail"`, "not valid"},
		{object, `{"a":"say "}" now", "b":{"a":1}}`, "not valid"},
		{object, `["fail", {"a":1}]. Done.`, "not valid"},
		{object, "[ // all\n{\"a\":1}", "not valid"},
		{object, `Here is the "result": {"a":1}, "as asked".`, `{"a":1}`},
		{cents, `[19.99, 0.07, 1.1, 3, -4.35, 1e2]`, `[19.99,0.07,1.1,3,-4.35,1e2]`},
		{cents, `[0.005]`, "multipleOf"},
		{cents, `[19.99, 19.995]`, "multipleOf"},
		{object, `{"a":1} final: {a:"b"}`, "not valid"},
		{object, `{"a":1} final: {'a':'b'}`, "not valid"},
		{object, `{"a":1} I changed func f() {}.`, `{"a":1}`},
		{object, `{"b":[{"a":"x","\u0061":1}]}`, `"a" twice`},
		{object, `{"a":null}`, `null has type`},
		{object, "None.", "no JSON"},
		{array, "Here: [1, 2]\n- [ ] check a[0] in [the docs](x)", `[1,2]`},
		{array, `[1] then {"a":[2]}`, "at root: type"},
		{array, "Nothing: []", `[]`},
		{`{"type":"string"}`, `"yes"`, `"yes"`},
	} {
		schema, err := NewSchema([]byte(c.schema))
		if err != nil {
			t.Fatal(err)
		}
		got, err := schema.Value(c.answer)
		if err == nil && string(got) != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gives %s, %v; want %s", c.answer, got, err, c.want)
		}
	}
}

func TestABadSchemaIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{`:                                      "not JSON",
		`true`:                                   "not a JSON object",
		`{"properties":{"a":{"type":"strng"}}}`:  "strng",
		`{"$ref":"http://localhost:1/a.json"}`:   "points to another file",
		`{"$ref":"#/$defs/none"}`:                "none",
		`{"type":"object","requried":["a"]}`:     `did you mean "required"`,
		`{"properties":{"a":{"tpye":"string"}}}`: `did you mean "type"`,
		`{"type":"array","contains":{"type":"number","min":1}}`:            `did you mean "minimum"`,
		`{"type":"object","required":["a"],"additional_properties":false}`: "additionalProperties",
		`{"items":{"ref":"#"}}`:                                 `did you mean "$ref"`,
		`{"verdict":"string"}`:                                  "an example",
		`{"id":7,"title":"A bug"}`:                              "an example",
		`{"type":"object","verdict":{"type":"string"}}`:         "an example",
		`{"$defs":{"a":{"type":"object"}}}`:                     "checks nothing",
		`{"pattern":"("}`:                                       "pattern",
		`{"$schema":"http://json-schema.org/draft-04/schema#"}`: "draft 7",
	} {
		if _, err := NewSchema([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
}

func TestWhichSchemasGoToTheFlag(t *testing.T) {
	for member, want := range map[string]bool{
		`{}`: true,
		`{"type":"string","format":"email","pattern":"^\\w+\\.(?:a|b)$","description":"x"}`: true,
		`{"anyOf":[{"type":"null"},{"type":"object","additionalProperties":false}]}`:        true,
		`{"type":"array","prefixItems":[{"type":"string"}]}`:                                false,
		`{"oneOf":[{"type":"object"}],"discriminator":{"propertyName":"kind"}}`:             false,
		`{"type":"array","items":[{"type":"string"}]}`:                                      false,
		`{"x-team":"qa"}`: false,
		`{"type":"string","example":"a","label":"A"}`: false,
		`{"type":"string","pattern":"(?i)a"}`:         false,
		`{"if":{"type":"string"}}`:                    false,
	} {
		schema, err := NewSchema([]byte(`{"type":"object","properties":{"prefixItems":` + member + `}}`))
		if err != nil || (schema.ForFlag() != "") != want {
			t.Errorf("%s: got %v, want it in the flag: %v", member, err, want)
		}
	}
}

// BenchmarkStrayBrackets shows whether find takes linear time: each 10MB case should take about ten
// times as long as its 1MB case.
func BenchmarkStrayBrackets(b *testing.B) {
	for _, unit := range []string{"{", "{ a ", `{"`, "[", "[ ", "{}", "{\"a\n```"} {
		for name, size := range map[string]int{"1MB": 1e6, "10MB": 1e7} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(unit+"/"+name, func(b *testing.B) {
				for b.Loop() {
					_, _ = find(text, true)
				}
			})
		}
	}
}
