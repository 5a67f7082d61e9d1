package table_test

import (
	"strings"
	"testing"

	"github.com/cstream/cstream/cmd/internal/table"
)

func TestMarkdownEscapesOnlyTheStreamsText(t *testing.T) {
	runs := runsTable()
	runs.Rows = [][]string{{"a_b:1", "14:13", "<b>|*", "1s", "$0.03"}}
	var got strings.Builder
	if err := runs.WriteMarkdown(&got); err != nil {
		t.Fatal(err)
	}
	checkText(t, got.String(), `
| Run | Started | Prompt | Time | Cost |
| --- | --- | --- | ---: | ---: |
| a\_b\:1 | 14:13 | &lt;b&gt;\|\* | 1s | $0.03 |
| **Total** |  |  | **2m51s** | **$12.65** |

One run has no price.

`)
}

func TestMarkupInACellStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"plain 模型":         "plain 模型",
		"![a](http://b)":   `\!\[a\](http\://b)`,
		"www.example.com":  `www\.example.com`,
		"@someone #1 &lt;": "@&#8288;someone #&#8288;1 &amp;lt;",
		"`a` ~b~ $c$ \\":   "\\`a\\` \\~b\\~ \\$c\\$ \\\\",
	} {
		var got strings.Builder
		one := table.Table{Columns: []table.Column{{Title: "A", Kind: table.Text}}, Rows: [][]string{{text}}}
		if err := one.WriteMarkdown(&got); err != nil || !strings.Contains(got.String(), "| "+want+" |") {
			t.Errorf("got %s (%v), want %s", &got, err, want)
		}
	}
}
