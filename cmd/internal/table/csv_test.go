package table_test

import (
	"strings"
	"testing"

	"github.com/cstream/cstream/cmd/internal/table"
)

func TestCSVCells(t *testing.T) {
	cases := []struct{ cell, want string }{
		{``, ``},
		{`a-b =c`, `a-b =c`},
		{`a,b`, `"a,b"`},
		{`"=1"`, `"""=1"""`},
		{` a`, `" a"`},
		{"a\nb", "\"a\nb\""},
		{`\.`, `"\."`},

		{`=1+1`, `'=1+1`},
		{`+1`, `'+1`},
		{`-1`, `'-1`},
		{`@SUM(A1,B1)`, `"'@SUM(A1,B1)"`},
		{`＝1`, `'＝1`},
		{"\u00a0 =1", "'\u00a0 =1"},

		{`-`, `-`},
		{`-:12`, `-:12`},
		{`-:`, `'-:`},
		{`-:1+2`, `'-:1+2`},

		{`a;b;`, `"a;b;"`},
		{`a;=1;+2`, `"a;'=1;'+2"`},
		{`a; @b`, `"a;' @b"`},
		{`a;"=1"`, `"a;'""=1"""`},
		{`-;-`, `"'-;'-"`},
	}
	for _, c := range cases {
		var got strings.Builder
		if err := table.WriteCSVRow(&got, []string{"x", c.cell, "y"}); err != nil {
			t.Fatal(err)
		}
		want := "x," + c.want + ",y\n"
		if got.String() != want {
			t.Errorf("got %q, want %q", got.String(), want)
		}
	}
}
