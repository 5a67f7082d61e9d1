package answer

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/google/jsonschema-go/jsonschema"
)

// This file looks at the keywords that a schema uses.

var (
	// plainChecks and otherChecks are the keywords that constrain a value. Claude Code's --json-schema
	// accepts plainChecks in any combination. It refuses otherChecks, always or in some combinations.
	plainChecks = strings.Fields(`type enum const $ref allOf anyOf oneOf not multipleOf minimum maximum exclusiveMinimum exclusiveMaximum
		minLength maxLength pattern items contains minItems maxItems uniqueItems
		required properties additionalProperties propertyNames minProperties maxProperties`)
	otherChecks = strings.Fields(`if then else $dynamicRef prefixItems additionalItems minContains maxContains unevaluatedItems
		patternProperties unevaluatedProperties dependencies dependentRequired dependentSchemas`)
	annotations = strings.Fields(`$schema $comment $defs definitions title description default examples deprecated readOnly writeOnly format`)
	// extensions are nonstandard keywords that other tools use. Keywords that begin with x- are allowed
	// too, and need no entry here.
	extensions = strings.Fields(`discriminator nullable example id comment externalDocs xml enumNames errorMessage markdownDescription`)
)

// allParts returns a schema and all the schemas inside it.
func allParts(s *jsonschema.Schema) []*jsonschema.Schema {
	if s == nil {
		return nil
	}
	children := slices.Concat(s.PrefixItems, s.ItemsArray, s.AllOf, s.AnyOf, s.OneOf, []*jsonschema.Schema{
		s.Items, s.AdditionalItems, s.Contains, s.UnevaluatedItems, s.AdditionalProperties, s.PropertyNames, s.UnevaluatedProperties, s.Not, s.If, s.Then, s.Else,
	})
	for _, named := range []map[string]*jsonschema.Schema{s.Properties, s.PatternProperties, s.Defs, s.Definitions, s.DependentSchemas, s.DependencySchemas} {
		for _, name := range slices.Sorted(maps.Keys(named)) {
			children = append(children, named[name])
		}
	}
	parts := []*jsonschema.Schema{s}
	for _, child := range children {
		parts = append(parts, allParts(child)...)
	}
	return parts
}

// keywordsOf returns the keywords at the top of a schema.
func keywordsOf(s *jsonschema.Schema) []string {
	var members map[string]json.RawMessage
	text, _ := json.Marshal(s)         // it was read from JSON
	_ = json.Unmarshal(text, &members) // the schemas true and false have no members
	return slices.Sorted(maps.Keys(members))
}

func isCheck(keyword string) bool {
	return slices.Contains(plainChecks, keyword) || slices.Contains(otherChecks, keyword)
}

// findMistake returns an error if a schema seems to check less than its author meant it to. The
// standard ignores unknown keywords, so such a schema would accept wrong answers.
func findMistake(root *jsonschema.Schema) error {
	for _, s := range allParts(root) {
		for _, name := range append([]string{s.Type}, s.Types...) {
			if !slices.Contains([]string{"", "object", "array", "string", "number", "integer", "boolean", "null"}, name) {
				return fmt.Errorf("%q is not a JSON Schema type", name)
			}
		}
		// "type": "object" alone does not count as a check, since it says nothing about the members.
		checks := slices.ContainsFunc(keywordsOf(s), func(keyword string) bool { return isCheck(keyword) && (keyword != "type" || s.Type != "object") })
		for _, unknown := range slices.Sorted(maps.Keys(s.Extra)) {
			switch meant := nearKeyword(unknown); {
			case strings.HasPrefix(unknown, "x-") || slices.Contains(extensions, unknown) && (checks || s != root || s.Type != ""):
			case !checks && meant == "":
				return fmt.Errorf(`%q is not a keyword, so the schema checks nothing; is the file an example of the answer? A schema lists the answer's fields under "properties"`, unknown)
			case meant != "":
				return fmt.Errorf("%q is not a keyword; did you mean %q? An extension's name should begin with x-", unknown, meant)
			}
		}
	}
	if !slices.ContainsFunc(keywordsOf(root), isCheck) && len(root.Defs)+len(root.Definitions) > 0 {
		return errors.New("it has definitions, but no $ref at its top, so it checks nothing")
	}
	return nil
}

// nearKeyword returns the keyword that word is a misspelling or a prefix of, or "" if there is none.
func nearKeyword(word string) string {
	simplify := strings.NewReplacer("_", "", "-", "", "$", "", " ", "").Replace
	letters := func(s string) string { return string(slices.Sorted(slices.Values([]byte(s)))) }
	word = simplify(strings.ToLower(word))
	for _, keyword := range slices.Concat(plainChecks, otherChecks, annotations) {
		want := simplify(strings.ToLower(keyword))
		allowed := min(len(want)/4, 2)
		if levenshtein.ComputeDistance(word, want) <= allowed || letters(word) == letters(want) || len(word) > 2 && strings.HasPrefix(want, word) {
			return keyword
		}
	}
	return ""
}

// notJavaScript matches the syntax of Go's regular expressions that JavaScript's strict mode refuses
// or reads in another way.
const notJavaScript = `\(\?[^:]|\[\[:|\\[^dDwWsSbBnrt.*+?()\[\]{}|^$\\/]`

// fitsFlag reports whether Claude Code's --json-schema is sure to accept a schema. The flag requires the
// type "object", and refuses every keyword that draft 7 lacks.
func fitsFlag(root *jsonschema.Schema) bool {
	goOnly := regexp.MustCompile(notJavaScript)
	return root.Type == "object" && !slices.ContainsFunc(allParts(root), func(s *jsonschema.Schema) bool {
		isOdd := s.ItemsArray != nil || s.Enum != nil && len(s.Enum) == 0 || goOnly.MatchString(s.Pattern)
		return isOdd || slices.ContainsFunc(keywordsOf(s), func(keyword string) bool {
			return !slices.Contains(plainChecks, keyword) && !slices.Contains(annotations, keyword)
		})
	})
}
