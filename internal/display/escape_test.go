package display_test

import (
	"io"
	"strings"
	"testing"

	"github.com/cstream/cstream/internal/display"
)

func TestWhatIsShownAsAnEscape(t *testing.T) {
	for text, want := range map[string]string{
		"a\x1b[2J\u009b": `a\x1b[2J\u009b`, "\u200e\u200f\u061c": `\u200e\u200f\u061c`, "\u202e\u2066": `\u202e\u2066`,
		"\u2028\u2029": `\u2028\u2029`, "\U000e0041": `\U000e0041`, "é 日本 👩\u200d🌾": "é 日本 👩\u200d🌾", "a\r\n\tb\r": "a\n\tb\\r",
	} {
		if got := display.Printable(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestWithoutColors(t *testing.T) {
	for text, want := range map[string]string{"\x1b[1;31mFAIL\x1b[m": "FAIL", "\x1b[2Ja\x1b[0m": "\x1b[2Ja", "plain": "plain", "\x1b[": "\x1b["} {
		if got := display.WithoutColors(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestDefuse(t *testing.T) {
	github, azure, teamCity := display.Runners{GitHub: true}, display.Runners{Azure: true}, display.Runners{TeamCity: true}
	for _, c := range []struct {
		runners    display.Runners
		text, want string
	}{
		{github, "::a\n \t::b\r::c", ": :a\n \t: :b\r: :c"},
		{github, "\u00a0::a\n\u200b:\u200b:a\n:::", "\u00a0: :a\n\u200b:\u200b :a\n: ::"},
		{github, "a ###[b #\u2060#\u200b[", "a ### [b #\u2060#\u200b ["},
		{github, "std::vector #[x] é\n:b: ##vso[", "std::vector #[x] é\n:b: ##vso["},
		{azure, "::a ##VSO[b ##[c", "::a ##VSO [b ## [c"},
		{teamCity, strings.Repeat("##teamcity[", 9) + "##[", strings.Repeat("##teamcity [", 9) + "##["},
		{display.Runners{}, "::a ##[", "::a ##["},
	} {
		var whole, bytewise strings.Builder
		_, err := io.WriteString(c.runners.Defuse(&whole), c.text)
		w := c.runners.Defuse(&bytewise)
		for i := 0; i < len(c.text) && err == nil; i++ {
			_, err = io.WriteString(w, c.text[i:i+1])
		}
		if err != nil || whole.String() != c.want || bytewise.String() != c.want {
			t.Errorf("%q: got %q, and byte by byte %q (%v); want %q", c.text, &whole, &bytewise, err, c.want)
		}
	}
}
