//go:build !purego

package rawjson

import (
	"slices"
	"strings"
	"testing"
)

func TestTheVectorPathTakesCompactJSON(t *testing.T) {
	needVector(t)
	tree := Tree{nodes: make([]node, 0, 64)}
	tree.src = slices.Grow([]byte(everyToken), overread)
	if end, ok := tree.compactObject(); !ok || end != len(everyToken) {
		t.Errorf("it ended at %d, %v", end, ok)
	}
}

func TestLongArraysAreValidatedWholeAndReadBack(t *testing.T) {
	needVector(t)
	for _, element := range []string{`"a\n"`, `{"a":[1,2],"b":{}}`, `[` + strings.Repeat(`1,`, 3000) + `2]`} {
		count := 5 * compactNodes * 4 / len(element)
		text := `{"a":[[` + strings.Repeat(element+",", count) + `false]],"z":7}`
		tree := Tree{nodes: make([]node, 0, compactNodes)}
		tree.src = slices.Grow([]byte(text), overread)
		if _, ok := tree.compactObject(); !ok {
			t.Fatalf("%.20s was left to the portable path", element)
		}
		v, got := tree.Parse(tree.src), 0
		for outer := range v.Get("a").Elements() {
			for e := range outer.Elements() {
				if string(e.JSON()) == element {
					got++
				}
			}
		}
		if got != count || string(v.Get("z").JSON()) != "7" {
			t.Errorf("%.20s: got %d of %d elements", element, got, count)
		}
	}
	for n := compactNodes - 8; n < compactNodes+8; n++ { // a fault just where the nodes are full
		text := `{"a":[` + strings.Repeat("1,", n) + `fals,1]}`
		if tree := (Tree{nodes: make([]node, 0, compactNodes)}); tree.Parse(slices.Grow([]byte(text), overread)).Present() {
			t.Errorf("a fault after %d elements was missed", n)
		}
	}
}
