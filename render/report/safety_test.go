package report

import (
	"html"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/testtool"
)

// cmark returns the HTML that GitHub's parser makes of some Markdown. It appends a last paragraph first,
// and fails the test if that paragraph is rendered differently. A difference means that the Markdown
// left a block open or defined a link reference.
func cmark(t *testing.T, markdown string) string {
	t.Helper()
	cmd := exec.Command(testtool.Need(t, "cmark-gfm"), "--unsafe", "-e", "table", "-e", "strikethrough", "-e", "autolink", "-e", "tasklist", "-e", "footnotes")
	const last = "The end [x] [^x] [`x]"
	cmd.Stdin = strings.NewReader(markdown + last)
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	page, found := strings.CutSuffix(string(out), "<p>"+last+"</p>\n")
	if !found {
		t.Fatalf("what follows the report was changed:\n%s", out)
	}
	return page
}

var (
	anyTag  = regexp.MustCompile(`<[^>]*>?`)
	safeTag = regexp.MustCompile(`^<(/?)(p|h[2-6]|ul|ol|li|blockquote|pre|code|em|strong|b|del|a|table|thead|tbody|tr|th|td|details|summary|br|hr|input)` +
		`( open| start="\d+"| align="\w+"| style="text-align:\w+"| class="language-[^"]*"| type="checkbox"| checked=""| disabled=""| href="(?i:https?|mailto):[^"]*")*( /)?>$`)
	mention  = regexp.MustCompile("@[^\u2060]")
	codeText = regexp.MustCompile(`(?s)<code[^>]*>(.*?)</code>`)
)

// checkPage checks that a page made from Markdown is safe and mentions nobody.
func checkPage(t *testing.T, page string) {
	t.Helper()
	checkTags(t, page)
	prose := html.UnescapeString(anyTag.ReplaceAllString(codeText.ReplaceAllString(page, " "), ""))
	if mention.MatchString(prose) {
		t.Fatalf("a mention in:\n%s", page)
	}
}

// checkTags checks that HTML is printable, and its tags harmless and balanced.
func checkTags(t *testing.T, page string) {
	t.Helper()
	if page != display.Printable(page) {
		t.Fatalf("a control character in %q", page)
	}
	var open []string
	for _, tag := range anyTag.FindAllString(page, -1) {
		parts := safeTag.FindStringSubmatch(tag)
		switch {
		case parts == nil:
			t.Fatalf("%s in:\n%s", tag, page)
		case parts[2] == "br" || parts[2] == "hr" || parts[2] == "input":
		case parts[1] == "":
			open = append(open, parts[2])
		case len(open) == 0 || open[len(open)-1] != parts[2]:
			t.Fatalf("%s closes nothing in:\n%s", tag, page)
		default:
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		t.Fatalf("%v left open in:\n%s", open, page)
	}
}

func codeIn(page string) (code []string) {
	for _, match := range codeText.FindAllStringSubmatch(page, -1) {
		text := anyTag.ReplaceAllString(match[1], "") // GitHub links mail addresses within <code>
		code = append(code, strings.TrimSuffix(html.UnescapeString(text), "\n"))
	}
	return code
}

// everywhere returns a stream of two runs, with text in every field that an agent controls.
func everywhere(text string) *stream {
	s := new(stream).begin("1"+text, text, text).think(text).say(text).shell(text, text, 1).edit("f"+text, "", text)
	s.call(text, `{"path":`+quoted(text)+`}`, `{"error":{"errorMessage":`+quoted(text)+`}}`).succeed(text)
	return s.begin("2"+text, text, text).say(text).die(text)
}

// checkMessage checks that both formats are safe, and that they show the same code.
func checkMessage(t *testing.T, message string) {
	t.Helper()
	rewritten := rewrite(display.Printable(message))
	defer func() {
		if t.Failed() {
			t.Logf("the message %q was rewritten as %q", message, rewritten)
		}
	}()
	posted := cmark(t, rewritten+"\n\n")
	checkPage(t, posted)
	shown, err := messageHTML(newMessageRenderer(), message)
	if err != nil {
		t.Fatal(err)
	}
	checkTags(t, string(shown))
	got, want := codeIn(posted), codeIn(string(shown))
	if !slices.Equal(got, want) {
		t.Fatalf("code is %q, want %q", got, want)
	}
}

func checkReport(t *testing.T, text string) {
	t.Helper()
	runs := everywhere(text).records(t)
	input := *runs[1].Input
	input.Name = text
	runs[1].Input, runs[1].ID, runs[1].Cwd, runs[1].Background = &input, text, text, []string{text}
	checkPage(t, cmark(t, render(t, Markdown, runs, Options{})+render(t, Markdown, runs, Options{Full: true})))

	page := render(t, HTML, runs, Options{})
	lacks(t, page, "<script", "<img", "<x", `href="javascript`, `href="data`, "ZgotmplZ")
	if page != display.Printable(page) || strings.Count(page, "<details") != strings.Count(page, "</details>") {
		t.Fatalf("%q broke the page:\n%s", text, withoutStyle(page))
	}
}

var hostile = []string{
	"\n", "\n", "\n\n", "\r", "\r\n", " ", "  ", "    ", "\t", "a", "b c", "x", "\\", "\\\n", "é", "\x00", "\x1b[2J", "\u202e", "\u00a0", "\f",
	"`", "``", "```", "\n```\n", "~~~", "\n~~~", "```mermaid\n", strings.Repeat("`", 81), "\n" + strings.Repeat("`", 256) + "\n" + strings.Repeat("`", 300),
	"`<x>`", "`@octocat`", "`a|<x>`", "`\\|<x>`", "`x]: a`", "` `",
	"*", "**", "_", "__", "~", "~~", "- ", "\n- ", "\n  - ", "\n* ", "\n+", "1. ", "\n7) ", "\n999999999. ", "> ", "\n> ", "# ", "\n## ", "\n===", "\n---", "- [x] ",
	"|", "\\|", "\n|-|-|\n", "a|b\n-|-\n", "\n:-", "[", "]", "(", ")", "!", "[]()", "](", "](a)", "](https://a.example)", "[x]", "[^x]", "\n[x]: https://a.example\n", "\n[^x]: note\n",
	"![i](https://a.example/i.png)", "[j](javascript:alert(1))", "[j](JAVA&#9;script:a)", "[d](data:text/html,a)", "<javascript:alert(1)>",
	"https://a.example/", "http", ":", "//", "www", ".", "www.a.example/", "ftp://a.example/", "a@b.example",
	"<", ">", "<x>", "<img src=x>", "<script>", "</details>", "<details>", "</summary>", "</code>", "</pre>", "<!--", "<?", "<![CDATA[", `"`, "'",
	"@", "@octocat", "@org/team", "\\@a", "&#64;a", "&commat;a", "&", "&amp;", "#64;", "&lt;x&gt;", "&#10;", "&#32;", "&#96;", "&#x202e;", "&Tab;",
}

func TestGeneratedTextCannotBreakOut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 1000 {
		var text strings.Builder
		for range 1 + random.IntN(30) {
			text.WriteString(hostile[random.IntN(len(hostile))])
		}
		checkMessage(t, text.String())
		if i%5 == 0 {
			checkReport(t, text.String())
		}
	}
}

func FuzzTextCannotBreakOut(f *testing.F) {
	for chunk := range slices.Chunk(hostile, 6) {
		f.Add(strings.Join(chunk, ""))
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkMessage(t, text)
		if utf8.ValidString(text) {
			checkReport(t, text)
		}
	})
}

func TestMessagesKeepTheirMarkdown(t *testing.T) {
	for _, message := range []string{
		"Some *light*, **bold** and ~~gone~~ text in snake_case, with `@code` and `` a`b ``.",
		"- one\n  - two\n- [x] three\n\n3. four\n4. five",
		"1. Run:\n\n   ```go\n   \tif a < b { // @c\n   ```",
		"| a | b |\n| :-- | --: |\n| `c` | d \\| e |",
		"> A [link](https://example.com/a?b=c).",
	} {
		got := rewrite(message)
		if cmark(t, got+"\n\n") != cmark(t, message+"\n\n") {
			t.Errorf("%q became %q", message, got)
		}
	}
}

func TestRewrites(t *testing.T) {
	for message, want := range map[string]string{
		"<b>bold</b> <std::vector>":        `&lt;b\>bold&lt;/b\> &lt;std::vector\>`,
		"![plot](https://example.com/a)":   "[plot](https://example.com/a)",
		"[click](javascript:alert(1))":     "click",
		"See https://example.com/a.":       `See [https\://example.com/a](https://example.com/a).`,
		"&#64;octocat":                     "@\u2060octocat",
		"# Title":                          "#### Title",
		"```mermaid\nnever closed":         "```\nnever closed\n```",
		"[^1]: a note":                     `\[^1\]: a note`,
		"[`x]: a`](https://example.com)":   "[<code>x&#93;&#58; a</code>](https://example.com)",
		strings.Repeat("[", maxMarks+1):    "```\n" + strings.Repeat("[", maxMarks+1) + "\n```",
		strings.Repeat("> ", maxNesting+1): strings.Repeat("> ", maxNesting) + `\>`,
	} {
		got := rewrite(message)
		if got != want {
			t.Errorf("%q became %q, want %q", message, got, want)
		}
	}
}
