package gen

import (
	"fmt"
	"strings"
)

var (
	words = strings.Fields("the a to of and in it is that test cart total price rounds fails because so I'll first then " +
		"check read update discount order handler returns error when empty `cart.go` `Total()` **not** — naïve 价格")
	names = strings.Fields("cart order price item total tax rate count err ctx user store key value result")
)

// prose returns up to limit deltas, each of one word or a few.
func (g *generator) prose(limit int) []string {
	deltas := make([]string, 1+g.IntN(limit))
	for i := range deltas {
		for range 1 + g.IntN(2) {
			deltas[i] += " " + words[g.IntN(len(words))]
		}
		if g.IntN(30) == 0 {
			deltas[i] += ".\n\n"
		}
	}
	deltas[0] = "Now" + deltas[0]
	return deltas
}

// source returns about size bytes of code, with the escapes that real code needs.
func (g *generator) source(size int) string {
	var b strings.Builder
	name := func() string { return names[g.IntN(len(names))] }
	for b.Len() < size {
		b.WriteString(strings.Repeat("\t", g.IntN(3)))
		switch g.IntN(6) {
		case 0:
			fmt.Fprintf(&b, "return fmt.Errorf(\"bad %s: %%w\\n\", %s)\n", name(), name())
		case 1:
			fmt.Fprintf(&b, "// Keep %s %s %s %s.\n", words[g.IntN(len(words))], name(), words[g.IntN(len(words))], name())
		case 2:
			fmt.Fprintf(&b, "if %s.%s < %d {\n", name(), name(), g.IntN(1000))
		case 3:
			b.WriteString("}\n\n")
		default:
			fmt.Fprintf(&b, "%s, %s := %s.Find(%s, %s)\n", name(), name(), name(), name(), name())
		}
	}
	return b.String()
}

var vocabulary = strings.Fields(`return if for func err nil string int the a to of is in not and self this const let import from type
	value name path file line data item list index count size result error message request response client server handler config option
	context buffer reader writer order price total user status format parse create update delete check test section current
	log open close start end next first last node child parent state event time number field method object class module package
	= = = := == ( ) { } [ ] , . : // -> 0 1 42 true false`)

// secretWords may name a secret. Source code has one in about 100 words.
var secretWords = strings.Fields("key key keys token tokens pass passed author https://")

func (g *generator) word() string { return vocabulary[g.IntN(len(vocabulary)-24)] }

// lines returns about size bytes of what programs hold and print.
func (g *generator) lines(size, lineSize int) string {
	var b strings.Builder
	for b.Len() < size {
		for end := b.Len() + 1 + g.IntN(2*lineSize); b.Len() < end; {
			word := vocabulary[g.IntN(len(vocabulary))]
			if g.IntN(100) == 0 {
				word = secretWords[g.IntN(len(secretWords))]
			}
			if g.IntN(80) == 0 {
				b.WriteString(`"` + word + `" `)
			} else {
				b.WriteString(word + " ._ "[g.IntN(4):][:1])
			}
		}
		b.WriteByte('\n')
	}
	return b.String()
}
