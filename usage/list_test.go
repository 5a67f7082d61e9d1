package usage

import (
	"strings"
	"testing"
)

func TestNamesMatchByRule(t *testing.T) {
	prices, million := Prices{}.WithList(), &Tokens{CacheWrite: 1_000_000}
	for name, want := range map[string]string{
		"Composer 2.5": "$0.5", "composer-2.5-fast": "$3", "Cursor Grok 4.6 Extra High": "$2", "Fable 5 300K High": "$12.5",
		"Claude 4.6 Sonnet (Thinking)": "$3.75", "claude-opus-5[1m]": "$6.25", "claude-3-5-haiku-20241022": "$1", "claude-opus-4-0": "$18.75",
		"anthropic/claude-haiku-4-5": "$1.25", "gpt-5.4-2026-03-05": "$2.5", "GPT5.5 Medium": "$5", "Kimi K2.7 Code": "$0.95",
		"Opus 4.6 Max": "$6.25", "Composer 2.5 Max Fast": "$3", "Codex 5.1 Max High Fast": "$2.5",
		"Auto": "unknown", "": "unknown", "Composer 5.2": "unknown", "Claude 5": "unknown", "gpt-5.4-pro": "unknown", "Sonnet 4.6 Fast": "unknown",
	} {
		if got := prices.Cost(name, million).String(); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestEachRowOfTheListHasItsOwnKeyAndPrices(t *testing.T) {
	rows := 0
	for line := range strings.Lines(listText) {
		if row := strings.Fields(line); row[0] != "#" {
			rows++
			if len(row) != 5 || row[4] != "-" && dollars(row[4]) == nil || (Prices{}).WithList().Cost(row[0], &Tokens{Input: 1_000_000}).Cmp(dollars(row[1])) != 0 {
				t.Errorf("bad row: %s", line)
			}
		}
	}
	if rows != len(listRows()) {
		t.Errorf("%d rows have %d keys", rows, len(listRows()))
	}
}
