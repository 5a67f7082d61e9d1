//go:build unix

package cli_test

import (
	"cmp"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cstream/cstream/internal/testtool"
)

// codeBlocks returns the fenced blocks of one language in a Markdown file.
func codeBlocks(name, language string) (blocks []string) {
	fence := regexp.MustCompile("(?s)\n```" + language + "\n(.*?\n)```\n")
	for _, match := range fence.FindAllStringSubmatch(string(must(os.ReadFile(name))), -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// stage is the folder that the docs' commands expect: a repository with the
// files that the staging recipe tells of, the file that the demo run edited, and
// tests that pass on the second try.
const stage = `
ln -s "$DATA" testdata
git init -q . && mkdir pages && touch old.txt pages/i.js 'pages/[id].js' && echo true > check.sh && chmod +x check.sh && git add old.txt pages check.sh
git -c user.name=a -c user.email=a@example.com commit -qm start
echo new > pages/i.js
mkdir cart && cstream tools --full -j -q '.args.streamContent // empty' testdata/demo.ndjson > cart/cart.go
echo 'test -e tried || { touch tried; exit 1; }' > test.sh && chmod +x test.sh
`

// shell runs a script on the stage, and returns its stdout and stderr together.
func shell(t *testing.T, script string, env ...string) string {
	t.Helper()
	for _, program := range []string{"git", "duckdb"} {
		if strings.Contains(stage+script, program+" ") {
			testtool.Need(t, program)
		}
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", stage+script)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), append(env, "GIT_CONFIG_GLOBAL=/dev/null", "FAKE=new-demo")...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Errorf("%v:\n%s", err, out)
	}
	return regexp.MustCompile(`(?m)\t+$`).ReplaceAllString(string(out), "") // an empty last field does not show
}

func TestTheDocsShowWhatTheirCommandsPrint(t *testing.T) {
	count := 0
	for _, name := range append(must(filepath.Glob(data("../docs/*.md"))), data("../README.md")) {
		for _, block := range codeBlocks(name, "console") {
			count++
			var script, want string
			for line := range strings.Lines(block) {
				if strings.HasPrefix(line, "$ ") || strings.HasPrefix(line, "> ") {
					script += line[2:]
				} else {
					want += line
				}
			}
			t.Run(filepath.Base(name), func(t *testing.T) {
				t.Parallel()
				if got := shell(t, script); got != want {
					t.Errorf("%sprints:\n%s", script, got)
				}
			})
		}
	}
	if count == 0 {
		t.Error("the docs have no commands")
	}
}

func TestTheDocsLinksLeadSomewhere(t *testing.T) {
	link, punctuation := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`[^\w -]`)
	for _, name := range append(must(filepath.Glob(data("../docs/*.md"))), data("../README.md"), data("../CHANGELOG.md")) {
		for _, match := range link.FindAllStringSubmatch(string(must(os.ReadFile(name))), -1) {
			target, err := os.ReadFile(filepath.Join(filepath.Dir(name), cmp.Or(match[1], filepath.Base(name))))
			found := err == nil && match[2] == ""
			for line := range strings.Lines(string(target)) {
				anchor := strings.ReplaceAll(strings.TrimSpace(punctuation.ReplaceAllString(strings.ToLower(line), "")), " ", "-")
				found = found || line[0] == '#' && anchor == match[2]
			}
			if !found {
				t.Errorf("%s has a broken link: %s", filepath.Base(name), match[0])
			}
		}
	}
}

func TestTheActionsRecipe(t *testing.T) {
	t.Parallel()
	job := codeBlocks(data("../docs/recipes.md"), "yaml")[0]
	steps := regexp.MustCompile(`run: \|\n((?: {10}.*\n)+)`).FindAllStringSubmatch(job, -1)
	// The stand-in tells of an edit, and this script makes it.
	const before = `touch tried; cp cart/cart.go "$RUNNER_TEMP/fixed"; printf 'old\r\n' > cart/cart.go; echo '*.go text eol=crlf' > .gitattributes
		git add cart .gitattributes; git commit -qam old; git clone -q --bare . "$RUNNER_TEMP/origin"
		git clone -q "$RUNNER_TEMP/origin" "$RUNNER_TEMP/second"; gh() { head -n 1 "$6"; }
		printf '#!/bin/sh\nsed "s/$/\r/" "$RUNNER_TEMP/fixed" > cart/cart.go; exec fake' > "$RUNNER_TEMP/agent"; chmod +x "$RUNNER_TEMP/agent"; set -e`
	script := before + "\n(" + steps[0][1] + ") >/dev/null; cd $RUNNER_TEMP/second\n" + steps[1][1] +
		"grep changed= ../outputs; git -C ../origin show fix-7:cart/cart.go | cmp - ../fixed"
	temp := t.TempDir()
	got := shell(t, script, "RUNNER_TEMP="+temp, "CSTREAM_AGENT="+temp+"/agent", "GITHUB_RUN_ID=7", "GITHUB_STEP_SUMMARY="+temp+"/summary",
		"GITHUB_OUTPUT="+temp+"/outputs", "EMAIL=a@example.com", "GIT_AUTHOR_NAME=a", "GIT_COMMITTER_NAME=a")
	if got != "## ✅ Succeeded, with 1 call denied\nchanged=[\"cart/cart.go\"]\n" {
		t.Errorf("the steps print:\n%s", got)
	}
}

func TestHelpFitsAScreen(t *testing.T) {
	for _, page := range strings.Fields("'' text tools usage runs diff report undo redo input output queries gates job status") {
		if lines := strings.Count(shell(t, "cstream help "+strings.Trim(page, "'")), "\n"); lines < 5 || lines > 50 {
			t.Errorf("the help on %s has %d lines", page, lines)
		}
	}
}

func TestTheREADMEsProgram(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "main.go")
	must(0, os.WriteFile(program, []byte(codeBlocks(data("../README.md"), "go")[0]), 0o644))
	got := run(exec.CommandContext(t.Context(), "go", "run", program), []byte(deltaLine("All")+deltaLine(" done.")+deltaLine("All done.")+resultLine))
	if got.stdout != "All done." || got.status != 0 {
		t.Errorf("got %+v", got)
	}
}

// picture draws a terminal's output as SVG.
func picture(output string) string {
	styles := map[string]string{
		"1": `font-weight="bold"`, "2": `fill="#8b949e"`, "31": `fill="#ff7b72"`, "32": `fill="#56d364"`, "33": `fill="#e3b341"`, "36": `fill="#76c7d6"`,
	}
	lines := strings.Split(strings.TrimSpace(output), "\r\n")
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="560" height="%d" font-family="Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="14" fill="#e6edf3">`+
		"\n"+`<rect width="100%%" height="100%%" rx="8" fill="#0d1117"/>`+"\n", 19*len(lines)+28)
	for i, line := range lines {
		line = regexp.MustCompile(`\x1b\[[\d;]*m`).ReplaceAllStringFunc(html.EscapeString(line), func(code string) string {
			if code == "\x1b[m" {
				return "</tspan>"
			}
			tag := "<tspan"
			for parameter := range strings.SplitSeq(code[2:len(code)-1], ";") {
				tag += " " + styles[parameter]
			}
			return tag + ">"
		})
		fmt.Fprintf(&b, `<text x="20" y="%d" xml:space="preserve">%s</text>`+"\n", 19*i+28, line)
	}
	return b.String() + "</svg>\n"
}

func TestTheREADMEsPictureIsRealOutput(t *testing.T) {
	t.Parallel()
	s := onTerminal(t, "A=", data("demo.ndjson"))
	s.end(0)
	name := data("../docs/watch.svg")
	got := picture(regexp.MustCompile(`\r[^\r\n]*\x1b\[K`).ReplaceAllString(s.raw, "")) // a slow machine may draw the status line
	if *update {
		must(0, os.WriteFile(name, []byte(got), 0o644))
	}
	if got != string(must(os.ReadFile(name))) {
		t.Error("docs/watch.svg is out of date; run this test with -update")
	}
}
