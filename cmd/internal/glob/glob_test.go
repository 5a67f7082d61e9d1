package glob

import (
	"strings"
	"testing"
)

var folders = []string{"/srv/[new]/src", "/link"}

func listOn(t *testing.T, system, patterns string) (l List) {
	t.Helper()
	for _, text := range strings.Fields(patterns) {
		if err := l.addOn(system, text); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
	}
	return l
}

func TestAllows(t *testing.T) {
	for _, c := range []struct{ system, patterns, allowed, refused string }{
		{"linux", "src/** !*.lock", "src/a.go src/lock", "src/Cargo.lock src/a.lock/b README"},
		{"linux", "!.github/*", "docs/.github/a", ".github/a .github/workflows/ci.yml"},
		{"linux", "!/.github", "docs/.github/a", ".github/workflows/ci.yml /.github/a"},
		{"linux", "!./docs/", "a/docs/b", "docs/a/b"},
		{"linux", "!docs/", "docs.md", "docs/a a/docs/b"},
		{"linux", "!src", "main.go", "src/a a/src/b"},
		{"linux", "!. keep", "keep", "a b/c"},
		{"linux", "/** !.", "/tmp/a", "a"},
		{"linux", "!app/[id]/** !p/[...all].*", "app/x/a", "app/[id]/a/b app/d/a p/[...all].tsx"},
		{"linux", `!a\b !c{d} !v[[:digit:]]`, "a/b vx", `a\b/c c{d} cd v1`},
		{"linux", "!{*.lock,docs/{a,b},/top}", "x/docs/a docs/c x/top", "x/y.lock docs/a/c docs/b top/x"},
		{"linux", "!/srv/[new]/src/a/** !/link/b !/srv/*/src/c", "d", "a/x b/x c"},
		{"linux", "/** . !../lib !*.key", "/srv/[new]/bin/a lib/a", "/srv/[new]/lib/a /tmp/a.key"},
		{"linux", "!*.lock Cargo.lock", "Cargo.lock a", "src/Cargo.lock /tmp/a"},
		{"linux", "!secrets", "Secrets/a", "secrets/a"},
		{"darwin", "src !SRC/Secrets", "src/a", "src/secrets/a SRC/a"},
		{"windows", `src\** !src\secrets\**`, "src/a/b", "src/Secrets/a"},

		{"linux", ".", "a b/c", "/tmp/a"},
		{"linux", "./", "a b/c", "/tmp/a ../a"},
		{"linux", "../a /b", "../a/c ../b/c", "b/c"},
		{"linux", "./src /link/lib/ /srv/[new]/src/*.md", "src/a/b lib/a a.md", "vendor/src/a docs/a.md /link2/lib/a"},
		{"linux", "/link", "a/b", "/tmp/a"},
		{"linux", "*.md src/*", "a.md src/a", "docs/a.md src/a/b"},
		{"linux", `{src,./lib}/** a\,b [,]`, "src/a lib/a a,b ,", "docs/a"},
		{"linux", "/tmp /src/** ../**", "/tmp/a/b", "tmp/a src/a /srv/[new]/a"},
	} {
		l := listOn(t, c.system, c.patterns)
		for want, files := range map[bool]string{true: c.allowed, false: c.refused} {
			for _, file := range strings.Fields(files) {
				if l.Allows(file, folders...) != want {
					t.Errorf("on %s, %s allows %s: want %v", c.system, c.patterns, file, want)
				}
			}
		}
	}
}

func TestNames(t *testing.T) {
	l := listOn(t, "linux", "vendor/** !build/key !tests/** !cache !p/*/dist/* !/link/out/a !*.lock")
	for want, names := range map[bool]string{true: "build tests cache a/cache p/a/dist out", false: "vendor a/build tests/__pycache__ p/a node_modules"} {
		for _, name := range strings.Fields(names) {
			if l.Names(name, folders...) != want {
				t.Errorf("names %s: want %v", name, want)
			}
		}
	}
}

func TestBadPatterns(t *testing.T) {
	for text, want := range map[string]string{"": "want a glob", "!": "want a glob", "a[": "want a glob", "{a,b": "want a glob", "a,b": "repeat", "!{a,b},c": "repeat"} {
		if err := new(List).Add(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
