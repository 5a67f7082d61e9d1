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

// prose returns up to limit deltas, each of one or two words.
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
