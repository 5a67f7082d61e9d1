package dedup_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render"
)

// TestMain fixes rapid's seed. The command line can still give another.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// escaped writes UTF-16 code units for JSON, so that a cut may split a character.
func escaped(units []uint16) string {
	var b strings.Builder
	for _, unit := range units {
		fmt.Fprintf(&b, `\u%04x`, unit)
	}
	return b.String()
}

// The few letters make it likely that deltas and messages repeat each other.
func TestARunSaysTheSameWithDeltasAndWithout(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		messages := rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("aab \n🌱")), 1, 6, -1), 1, 5).Draw(t, "messages")
		with, without, all := []string{start}, []string{start}, ""
		for i, message := range messages {
			units := utf16.Encode([]rune(message))
			for rest := units; len(rest) > 0; {
				n := rapid.IntRange(1, len(rest)).Draw(t, "delta")
				with, rest = append(with, delta(escaped(rest[:n]))), rest[n:]
			}
			text := escaped(units)
			all += text
			ending := []string{assistant(text, ""), result(all)}
			if i < len(messages)-1 {
				ending = rapid.SampledFrom([][]string{
					{flush(text), call("started", fmt.Sprint(i), "read", "{}")},
					{delta(text), retry},
					{delta(text), `{"type":"interaction_query","subtype":"request"}`},
				}).Draw(t, "ending")
			}
			with, without = append(with, ending...), append(without, ending...)
		}

		var printed [2]strings.Builder
		for i, lines := range [][]string{with, without} {
			var got []string
			for ev := range events(lines...) {
				if ev.Kind == dedup.MessageEnded {
					got = append(got, string(ev.Message.Text))
				}
			}
			if !slices.Equal(got, messages) {
				t.Fatalf("got %q from\n%s", got, strings.Join(lines, "\n"))
			}
			if err := render.Text(&printed[i], events(lines...), render.Options{}); err != nil {
				t.Fatal(err)
			}
		}
		if printed[0].String() != printed[1].String() {
			t.Fatalf("with deltas %q, without %q", &printed[0], &printed[1])
		}
	})
}
