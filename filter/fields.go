package filter

import (
	"slices"
	"strings"

	"github.com/itchyny/gojq"
)

// Fields returns the top-level keys that the query is known to read. Each key maps to the strings that
// the query compares it with. If areAll is false, the query may read other keys too.
func (q *Query) Fields() (fields map[string][]string, areAll bool) {
	return q.fields, q.shortcut.fields != nil
}

// findFields finds the keys of its input object that a query reads. args are the variables
// from --arg. As a side effect, it replaces each .. that the object may reach with a call of
// descend.
func findFields(query *gojq.Query, args map[string]string) fieldFinder {
	f := fieldFinder{fields: map[string][]string{}, args: args}
	f.consume(query)
	return f
}

// A fieldFinder follows the input object through a query's syntax tree. Most of its methods
// visit a part of the query that may receive the object as input, and report whether the part
// may also output the object. Parts that cannot receive the object are not visited.
type fieldFinder struct {
	fields     map[string][]string // as Query.Fields gives them
	needsWhole bool                // the query may need more than fields, as when it counts or prints the keys
	args       map[string]string
}

// consume visits parts of the query whose outputs are not followed any further. If such a part
// may output the object, the whole object is needed.
func (f *fieldFinder) consume(queries ...*gojq.Query) {
	for _, query := range queries {
		if query != nil && f.query(query) {
			f.needsWhole = true
		}
	}
}

func (f *fieldFinder) query(q *gojq.Query) bool {
	switch {
	case len(q.FuncDefs)+len(q.Imports) > 0:
		f.needsWhole = true
	case q.Term != nil:
		return f.term(q.Term)
	case len(q.Patterns) > 0: // LEFT as $name | RIGHT
		f.needsWhole = f.needsWhole || len(q.Patterns) > 1 || q.Patterns[0].Name == ""
		f.consume(q.Left)
		return f.query(q.Right)
	case q.Op == gojq.OpPipe:
		if next := stepsOf(q.Right)[0]; isCall(next, "IN") {
			f.compare(q.Left, next.Term.Func.Args[0])
		}
		return f.query(q.Left) && f.query(q.Right)
	case q.Op == gojq.OpComma, q.Op == gojq.OpAlt:
		return f.either(q.Left, q.Right)
	case slices.Contains(valueOperators, q.Op):
		if q.Op == gojq.OpEq || q.Op == gojq.OpNe {
			f.compare(q.Left, q.Right)
			f.compare(q.Right, q.Left)
		}
		f.consume(q.Left, q.Right)
	default:
		f.needsWhole = true
	}
	return false
}

var valueOperators = []gojq.Operator{
	gojq.OpAdd, gojq.OpSub, gojq.OpMul, gojq.OpDiv, gojq.OpMod, gojq.OpAnd, gojq.OpOr,
	gojq.OpEq, gojq.OpNe, gojq.OpGt, gojq.OpLt, gojq.OpGe, gojq.OpLe,
}

// compare records the strings in values as compared with field, if field is a top-level key
// such as .type.
func (f *fieldFinder) compare(field, values *gojq.Query) {
	keys, _ := pathOf(field)
	if len(keys) != 1 {
		return
	}
	t := values.Term
	switch text, isLiteral := literalOf(values); {
	case isLiteral:
		f.fields[keys[0]] = append(f.fields[keys[0]], text)
	case values.Op == gojq.OpComma:
		f.compare(field, values.Left)
		f.compare(field, values.Right)
	case t == nil || len(t.SuffixList) > 0:
	case t.Type == gojq.TermTypeQuery:
		f.compare(field, t.Query)
	case t.Type == gojq.TermTypeFunc && strings.HasPrefix(t.Func.Name, "$"):
		if text, given := f.args[t.Func.Name[1:]]; given {
			f.fields[keys[0]] = append(f.fields[keys[0]], text)
		}
	}
}

// either visits alternative branches. A nil branch, such as a missing else, outputs its input.
func (f *fieldFinder) either(branches ...*gojq.Query) (passes bool) {
	for _, branch := range branches {
		passes = branch == nil || f.query(branch) || passes
	}
	return passes
}

func (f *fieldFinder) term(t *gojq.Term) bool {
	passes := f.head(t)
	for _, suffix := range t.SuffixList {
		if suffix.Index != nil {
			f.index(suffix.Index, passes)
			passes = false
		} else if suffix.Iter && passes {
			f.needsWhole = true
		}
	}
	return passes
}

// index visits .[...]. The expressions in the brackets receive the term's input, whatever
// value is being indexed. ofObject says whether that value may be the object.
func (f *fieldFinder) index(index *gojq.Index, ofObject bool) {
	f.consume(index.Start, index.End)
	f.interpolation(index.Str)
	if key, ok := keyOf(index); ok && ofObject {
		f.fields[key] = slices.Clip(f.fields[key]) // add the key to the map, and keep any strings that it already has
	} else if ofObject {
		f.needsWhole = true
	}
}

// head visits a term without its suffixes.
func (f *fieldFinder) head(t *gojq.Term) bool {
	switch t.Type {
	case gojq.TermTypeIdentity:
		return true
	case gojq.TermTypeNull, gojq.TermTypeTrue, gojq.TermTypeFalse, gojq.TermTypeNumber:
	case gojq.TermTypeRecurse: // descend yields no paths, but no visited part of a query needs them
		t.Type, t.Func, f.needsWhole = gojq.TermTypeFunc, &gojq.Func{Name: "_descend"}, true
	case gojq.TermTypeIndex:
		f.index(t.Index, true)
	case gojq.TermTypeString:
		f.interpolation(t.Str)
	case gojq.TermTypeArray:
		f.consume(t.Array.Query)
	case gojq.TermTypeObject:
		f.object(t.Object)
	case gojq.TermTypeQuery:
		return f.query(t.Query)
	case gojq.TermTypeFunc:
		return f.function(t.Func)
	case gojq.TermTypeIf:
		f.consume(t.If.Cond)
		branches := []*gojq.Query{t.If.Then, t.If.Else}
		for _, elif := range t.If.Elif {
			f.consume(elif.Cond)
			branches = append(branches, elif.Then)
		}
		return f.either(branches...)
	default:
		f.needsWhole = true
	}
	return false
}

func (f *fieldFinder) interpolation(s *gojq.String) {
	if s != nil {
		f.consume(s.Queries...)
	}
}

func (f *fieldFinder) object(o *gojq.Object) {
	for _, member := range o.KeyVals {
		f.consume(member.KeyQuery, member.Val)
		f.interpolation(member.KeyString)
		if member.Val == nil && !strings.HasPrefix(member.Key, "$") { // {a} is {a: .a}
			f.index(&gojq.Index{Name: member.Key, Str: member.KeyString}, true)
		}
	}
}

func (f *fieldFinder) function(call *gojq.Func) bool {
	switch {
	case call.Name == "select" && len(call.Args) == 1:
		f.consume(call.Args[0])
		return true
	case call.Name == "IN" && len(call.Args) == 2:
		f.compare(call.Args[0], call.Args[1])
		f.consume(call.Args...)
	case len(call.Args) > 0:
		f.needsWhole = true
	case call.Name == "text", call.Name == "tool": // these read the input's original JSON, not the built fields
	case call.Name != "empty" && call.Name != "input_filename" && !strings.HasPrefix(call.Name, "$"):
		f.needsWhole = true
	}
	return false
}
