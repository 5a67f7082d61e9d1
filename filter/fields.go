package filter

import (
	"slices"
	"strings"

	"github.com/itchyny/gojq"
)

// Fields returns the top-level keys that the query is seen to read, each with the
// strings that it is compared with. Unless those are all, it may reach any other too.
func (q *Query) Fields() (fields map[string][]string, areAll bool) {
	return q.fields, q.shortcut.fields != nil
}

// reachOf follows an object through a query, whose variables may be those of --arg.
// It puts cstream's own in the place of each .. that the object may reach.
func reachOf(query *gojq.Query, args map[string]string) reach {
	r := reach{fields: map[string][]string{}, args: args}
	r.consume(query)
	return r
}

// A reach follows the input object through a query. Its methods take a part of
// the query whose input may be that object, and report whether that part's
// output may be too. Parts that cannot receive the object need no visit.
type reach struct {
	fields map[string][]string // as Query.Fields gives them
	whole  bool                // the query may see more, as by counting the keys or printing them
	args   map[string]string
}

// consume visits parts whose outputs are used in ways that are not followed.
func (r *reach) consume(queries ...*gojq.Query) {
	for _, query := range queries {
		if query != nil && r.query(query) {
			r.whole = true
		}
	}
}

func (r *reach) query(q *gojq.Query) bool {
	switch {
	case len(q.FuncDefs)+len(q.Imports) > 0:
		r.whole = true
	case q.Term != nil:
		return r.term(q.Term)
	case len(q.Patterns) > 0: // LEFT as $name | RIGHT
		r.whole = r.whole || len(q.Patterns) > 1 || q.Patterns[0].Name == ""
		r.consume(q.Left)
		return r.query(q.Right)
	case q.Op == gojq.OpPipe:
		if next := stepsOf(q.Right)[0]; isCall(next, "IN") {
			r.compare(q.Left, next.Term.Func.Args[0])
		}
		return r.query(q.Left) && r.query(q.Right)
	case q.Op == gojq.OpComma, q.Op == gojq.OpAlt:
		return r.either(q.Left, q.Right)
	case slices.Contains(valueOperators, q.Op):
		if q.Op == gojq.OpEq || q.Op == gojq.OpNe {
			r.compare(q.Left, q.Right)
			r.compare(q.Right, q.Left)
		}
		r.consume(q.Left, q.Right)
	default:
		r.whole = true
	}
	return false
}

var valueOperators = []gojq.Operator{
	gojq.OpAdd, gojq.OpSub, gojq.OpMul, gojq.OpDiv, gojq.OpMod, gojq.OpAnd, gojq.OpOr,
	gojq.OpEq, gojq.OpNe, gojq.OpGt, gojq.OpLt, gojq.OpGe, gojq.OpLe,
}

// compare notes the strings among values, if field is one key of the object.
func (r *reach) compare(field, values *gojq.Query) {
	keys, _ := pathOf(field)
	if len(keys) != 1 {
		return
	}
	t := values.Term
	switch text, isLiteral := literalOf(values); {
	case isLiteral:
		r.fields[keys[0]] = append(r.fields[keys[0]], text)
	case values.Op == gojq.OpComma:
		r.compare(field, values.Left)
		r.compare(field, values.Right)
	case t == nil || len(t.SuffixList) > 0:
	case t.Type == gojq.TermTypeQuery:
		r.compare(field, t.Query)
	case t.Type == gojq.TermTypeFunc && strings.HasPrefix(t.Func.Name, "$"):
		if text, given := r.args[t.Func.Name[1:]]; given {
			r.fields[keys[0]] = append(r.fields[keys[0]], text)
		}
	}
}

// either visits branches. One that is missing, as an else may be, is the identity.
func (r *reach) either(branches ...*gojq.Query) (passes bool) {
	for _, branch := range branches {
		passes = branch == nil || r.query(branch) || passes
	}
	return passes
}

func (r *reach) term(t *gojq.Term) bool {
	passes := r.head(t)
	for _, suffix := range t.SuffixList {
		if suffix.Index != nil {
			r.index(suffix.Index, passes)
			passes = false
		} else if suffix.Iter && passes {
			r.whole = true
		}
	}
	return passes
}

// index visits .[...], whose brackets see the input whatever they apply to.
func (r *reach) index(index *gojq.Index, ofObject bool) {
	r.consume(index.Start, index.End)
	r.interpolation(index.Str)
	if key, ok := keyOf(index); ok && ofObject {
		r.fields[key] = slices.Clip(r.fields[key]) // so that it has an entry
	} else if ofObject {
		r.whole = true
	}
}

// head visits a term less its suffixes.
func (r *reach) head(t *gojq.Term) bool {
	switch t.Type {
	case gojq.TermTypeIdentity:
		return true
	case gojq.TermTypeNull, gojq.TermTypeTrue, gojq.TermTypeFalse, gojq.TermTypeNumber:
	case gojq.TermTypeRecurse: // no path is wanted of it here
		t.Type, t.Func, r.whole = gojq.TermTypeFunc, &gojq.Func{Name: "_descend"}, true
	case gojq.TermTypeIndex:
		r.index(t.Index, true)
	case gojq.TermTypeString:
		r.interpolation(t.Str)
	case gojq.TermTypeArray:
		r.consume(t.Array.Query)
	case gojq.TermTypeObject:
		r.object(t.Object)
	case gojq.TermTypeQuery:
		return r.query(t.Query)
	case gojq.TermTypeFunc:
		return r.function(t.Func)
	case gojq.TermTypeIf:
		r.consume(t.If.Cond)
		branches := []*gojq.Query{t.If.Then, t.If.Else}
		for _, elif := range t.If.Elif {
			r.consume(elif.Cond)
			branches = append(branches, elif.Then)
		}
		return r.either(branches...)
	default:
		r.whole = true
	}
	return false
}

func (r *reach) interpolation(s *gojq.String) {
	if s != nil {
		r.consume(s.Queries...)
	}
}

func (r *reach) object(o *gojq.Object) {
	for _, member := range o.KeyVals {
		r.consume(member.KeyQuery, member.Val)
		r.interpolation(member.KeyString)
		if member.Val == nil && !strings.HasPrefix(member.Key, "$") { // {a} is {a: .a}
			r.index(&gojq.Index{Name: member.Key, Str: member.KeyString}, true)
		}
	}
}

func (r *reach) function(f *gojq.Func) bool {
	switch {
	case f.Name == "select" && len(f.Args) == 1:
		r.consume(f.Args[0])
		return true
	case f.Name == "IN" && len(f.Args) == 2:
		r.compare(f.Args[0], f.Args[1])
		r.consume(f.Args...)
	case len(f.Args) > 0:
		r.whole = true
	case f.Name == "text", f.Name == "tool": // they read the input's own JSON
	case f.Name != "empty" && f.Name != "input_filename" && !strings.HasPrefix(f.Name, "$"):
		r.whole = true
	}
	return false
}
