// Package answer extracts the JSON from an agent's answer, and validates it against a JSON Schema.
package answer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// A Schema is a JSON Schema of draft 2020-12 or draft 7 that refers to no other document.
type Schema struct {
	Text      string // the schema's JSON, compacted
	resolved  *jsonschema.Resolved
	fitsFlag  bool
	multiples []*multiple
}

// NewSchema parses and checks a schema, so that a mistake in the schema is found before any run starts.
func NewSchema(text []byte) (*Schema, error) {
	var compact bytes.Buffer
	var schema jsonschema.Schema
	if err := json.Compact(&compact, text); err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	if err := json.Unmarshal(text, &schema); err != nil {
		return nil, err
	}
	if err := checkSchema(&schema, compact.Bytes()); err != nil {
		return nil, err
	}
	s := &Schema{Text: compact.String(), fitsFlag: fitsFlag(&schema), multiples: makeMultiplesExact(&schema)}
	var err error
	s.resolved, err = schema.Resolve(nil)
	if err != nil && strings.Contains(err.Error(), "no loader") {
		err = errors.New("a $ref points to another file, which cstream does not read")
	}
	return s, err
}

// checkSchema finds the faults in a schema that the library would report only later, as a mismatch
// of every answer. It also rewrites $schema to a spelling that the library knows.
func checkSchema(schema *jsonschema.Schema, text []byte) error {
	draft := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(schema.Schema, "http://"), "https://"), "#")
	switch draft {
	case "", "json-schema.org/draft/2020-12/schema":
		schema.Schema = ""
	case "json-schema.org/draft-07/schema":
		schema.Schema = "http://json-schema.org/draft-07/schema#"
	default:
		return errors.New("its $schema is neither draft 2020-12 nor draft 7")
	}
	if text[0] != '{' {
		return errors.New("it is not a JSON object")
	}
	return findMistake(schema)
}

// ForFlag returns the schema as an argument for Claude Code's --json-schema, or "" if the flag might
// refuse it. It removes $schema, since the flag accepts only one value for that keyword.
func (s *Schema) ForFlag() string {
	var members map[string]json.RawMessage
	if json.Unmarshal([]byte(s.Text), &members) != nil || !s.fitsFlag {
		return ""
	}
	if members["$schema"] == nil {
		return s.Text
	}
	delete(members, "$schema")
	text, _ := json.Marshal(members) // the members were just parsed, so this cannot fail
	return string(text)
}

// Value returns the JSON in an answer, on one line. It returns an error if there is no JSON, or the
// JSON does not fit the schema.
func (s *Schema) Value(answer string) ([]byte, error) {
	root := s.resolved.Schema()
	isUntyped := root.Type == "" && root.Types == nil && root.Properties == nil && root.Required == nil
	mayBeArray := root.Type == "array" || slices.Contains(root.Types, "array") || isUntyped
	value, err := find(answer, mayBeArray)
	if err != nil {
		return nil, err
	}
	var tree any // the library validates decoded values, not bytes
	if err := json.Unmarshal(value, &tree); err != nil {
		return nil, err
	}
	for _, m := range s.multiples {
		m.admit(value)
	}
	if err := s.resolved.Validate(tree); err != nil {
		return nil, errors.New(innermostError(strings.ReplaceAll(err.Error(), "<invalid reflect.Value>", "null")))
	}
	return value, nil
}

// innermostError shortens the library's error message, which names every enclosing part of the
// schema, to name only the innermost part.
func innermostError(message string) string {
	where := ""
	for {
		rest, found := strings.CutPrefix(message, "validating ")
		if !found {
			return "at " + where + ": " + message
		}
		where, message, _ = strings.Cut(rest, ": ")
	}
}
