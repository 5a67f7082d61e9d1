// Package answer takes the JSON out of an agent's answer, and holds it to a JSON Schema.
package answer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// A Schema is one of draft 2020-12 or draft 7, which refers to no other document.
type Schema struct {
	Text     string // compacted
	resolved *jsonschema.Resolved
}

// NewSchema refuses a schema that could not judge every value.
func NewSchema(text []byte) (*Schema, error) {
	var compact bytes.Buffer
	var schema jsonschema.Schema
	if err := json.Compact(&compact, text); err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	if err := json.Unmarshal(text, &schema); err != nil {
		return nil, err
	}
	if err := check(&schema, compact.Bytes()); err != nil {
		return nil, err
	}
	resolved, err := schema.Resolve(nil)
	if err != nil && strings.Contains(err.Error(), "no loader") {
		err = errors.New("a $ref leads out of the file, and cstream reads no other")
	}
	return &Schema{compact.String(), resolved}, err
}

// check finds the faults that the library would take for a misfit of each answer.
func check(schema *jsonschema.Schema, text []byte) error {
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
		return errors.New("it is no object")
	}
	return checkTypes(schema)
}

func checkTypes(s *jsonschema.Schema) error {
	if s == nil {
		return nil
	}
	for _, name := range append([]string{s.Type}, s.Types...) {
		if !slices.Contains([]string{"", "object", "array", "string", "number", "integer", "boolean", "null"}, name) {
			return fmt.Errorf("%q is no type of JSON Schema", name)
		}
	}
	parts := slices.Concat([]*jsonschema.Schema{s.Items, s.AdditionalProperties, s.Not, s.If, s.Then, s.Else}, s.PrefixItems, s.AllOf, s.AnyOf, s.OneOf)
	for _, named := range []map[string]*jsonschema.Schema{s.Properties, s.PatternProperties, s.Defs, s.Definitions} {
		parts = slices.AppendSeq(parts, maps.Values(named))
	}
	for _, part := range parts {
		if err := checkTypes(part); err != nil {
			return err
		}
	}
	return nil
}

// ForFlag returns the schema as Claude Code's flag takes it, which knows no $schema but its
// own. It returns "" unless only an object can fit.
func (s *Schema) ForFlag() string {
	var members map[string]json.RawMessage
	if json.Unmarshal([]byte(s.Text), &members) != nil || s.resolved.Schema().Type != "object" {
		return ""
	}
	if members["$schema"] == nil {
		return s.Text
	}
	delete(members, "$schema")
	text, _ := json.Marshal(members) // they are valid
	return string(text)
}

// Value returns the JSON in an answer, on one line, or says why there is none that fits.
func (s *Schema) Value(answer string) ([]byte, error) {
	root := s.resolved.Schema()
	mayBeArray := root.Type == "array" || slices.Contains(root.Types, "array") || root.Type == "" && root.Types == nil && root.Properties == nil && root.Required == nil
	value, err := find(answer, mayBeArray)
	if err != nil {
		return nil, err
	}
	var tree any // as the library takes it
	if err := json.Unmarshal(value, &tree); err != nil {
		return nil, err
	}
	if err := s.resolved.Validate(tree); err != nil {
		return nil, errors.New(place(err.Error()))
	}
	return value, nil
}

// place keeps only the innermost of the places in the schema that the library's error names.
func place(message string) string {
	where := ""
	for {
		rest, found := strings.CutPrefix(message, "validating ")
		if !found {
			return "at " + where + ": " + message
		}
		where, message, _ = strings.Cut(rest, ": ")
	}
}
