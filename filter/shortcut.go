package filter

import (
	"maps"
	"slices"

	"github.com/itchyny/gojq"

	"github.com/cstream/cstream/decode"
)

// A shortcut describes the work that can be skipped when a query runs on an object, as found
// from the query's syntax. The zero value skips nothing.
type shortcut struct {
	// tests come from the selects that the query starts with. If a test fails, the query has
	// no output.
	tests []equalityTest
	// isSimple is set if all that follows the tests is either a lookup of path, or a del of
	// the keys in without. Such a query is answered without gojq.
	path, without []string
	isSimple      bool
	// fields, unless nil, holds every top-level key that the query can reach.
	fields []string
}

// An equalityTest is select(.key == "value").
type equalityTest struct{ key, value string }

func analyse(query *gojq.Query, found fieldFinder) (s shortcut) {
	if !found.needsWhole {
		s.fields = slices.AppendSeq([]string{}, maps.Keys(found.fields))
		slices.Sort(s.fields)
	}
	steps := stepsOf(query)
	for len(steps) > 0 && isCall(steps[0], "select") {
		if !s.addTests(steps[0].Term.Func.Args[0]) {
			return s
		}
		// A suffix on a select, such as the .a in select(f).a, becomes the next step.
		rest := &gojq.Term{Type: gojq.TermTypeIdentity, SuffixList: steps[0].Term.SuffixList}
		if _, ok := pathOf(&gojq.Query{Term: rest}); !ok {
			return s
		}
		steps[0] = &gojq.Query{Term: rest}
		if len(rest.SuffixList) == 0 {
			steps = steps[1:]
		}
	}
	if len(steps) == 1 && isCall(steps[0], "del") && len(steps[0].Term.SuffixList) == 0 {
		s.without, s.isSimple = keysOf(steps[0].Term.Func.Args[0])
		return s
	}
	for _, step := range steps {
		keys, ok := pathOf(step)
		if !ok {
			return s
		}
		s.path = append(s.path, keys...)
	}
	s.isSimple = true
	return s
}

// addTests adds the equality tests that a condition begins with, and reports whether they make
// up the whole condition.
func (s *shortcut) addTests(condition *gojq.Query) bool {
	if !declaresNoNames(condition) {
		return false
	}
	switch condition.Op {
	case gojq.OpAnd:
		return s.addTests(condition.Left) && s.addTests(condition.Right)
	case gojq.OpEq:
		keys, _ := pathOf(condition.Left)
		if value, ok := literalOf(condition.Right); ok && len(keys) == 1 {
			s.tests = append(s.tests, equalityTest{keys[0], value})
			return true
		}
	}
	return false
}

func (s *shortcut) rulesOut(b *builder, v decode.Value) bool {
	return slices.ContainsFunc(s.tests, func(t equalityTest) bool {
		value := lookUp(b.members(v), t.key)
		return len(value) == 0 || value[0] != '"' || string(b.Unquote(value[1:len(value)-1])) != t.value
	})
}

// answer evaluates a simple query on an object, and reports whether it could. If the path runs
// into anything but an object or null, it leaves the query to gojq, so that the error message
// is gojq's.
func (s *shortcut) answer(b *builder, v decode.Value) (Output, bool) {
	if !s.isSimple {
		return Output{}, false
	}
	if len(s.path) == 0 {
		return b.output(b.Parse(v.JSON), s.without), true
	}
	first := lookUp(b.members(v), s.path[0])
	if first == nil {
		return Output{}, true
	}
	value := b.Parse(first)
	for _, key := range s.path[1:] {
		if !value.IsObject() && !value.IsNull() {
			return Output{}, false
		}
		value = value.Get(key)
	}
	return b.output(value, nil), true
}

// stepsOf splits a pipeline such as a | b | c into its steps.
func stepsOf(query *gojq.Query) []*gojq.Query {
	if query.Op == gojq.OpPipe && declaresNoNames(query) {
		return append(stepsOf(query.Left), stepsOf(query.Right)...)
	}
	return []*gojq.Query{query}
}

// declaresNoNames reports whether a query brings no names into scope. A new name could change
// what select or a variable means.
func declaresNoNames(query *gojq.Query) bool {
	return len(query.FuncDefs)+len(query.Imports)+len(query.Patterns) == 0
}

// isCall reports whether a query starts with a call of the named function, with one argument.
func isCall(query *gojq.Query, name string) bool {
	t := query.Term
	return declaresNoNames(query) && t != nil && t.Type == gojq.TermTypeFunc && t.Func.Name == name && len(t.Func.Args) == 1
}

// keysOf returns the keys of a query such as .a, .b.
func keysOf(query *gojq.Query) (keys []string, ok bool) {
	if query.Op == gojq.OpComma && declaresNoNames(query) {
		left, leftOK := keysOf(query.Left)
		right, rightOK := keysOf(query.Right)
		return append(left, right...), leftOK && rightOK
	}
	keys, ok = pathOf(query)
	return keys, ok && len(keys) == 1
}

// pathOf returns the keys of a query such as . or .a.b.
func pathOf(query *gojq.Query) (keys []string, ok bool) {
	t := query.Term
	if !declaresNoNames(query) || t == nil || t.Type != gojq.TermTypeIdentity && t.Type != gojq.TermTypeIndex {
		return nil, false
	}
	suffixes := t.SuffixList
	if t.Type == gojq.TermTypeIndex {
		suffixes = append([]*gojq.Suffix{{Index: t.Index}}, suffixes...)
	}
	for _, suffix := range suffixes {
		key, ok := keyOf(suffix.Index)
		if !ok {
			return nil, false
		}
		keys = append(keys, key)
	}
	return keys, true
}

// keyOf returns the key in .key, ."key" or .["key"].
func keyOf(index *gojq.Index) (string, bool) {
	switch {
	case index == nil || index.IsSlice:
		return "", false
	case index.Name != "":
		return index.Name, true
	case index.Str != nil:
		return index.Str.Str, len(index.Str.Queries) == 0
	}
	return literalOf(index.Start)
}

// literalOf returns the value of a query that is just a string literal.
func literalOf(query *gojq.Query) (string, bool) {
	t := query.Term
	if !declaresNoNames(query) || t == nil || t.Type != gojq.TermTypeString || len(t.SuffixList)+len(t.Str.Queries) > 0 {
		return "", false
	}
	return t.Str.Str, true
}
