package dedup_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/cstream/cstream/bench/gen"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render"
)

// TestMain gives rapid a fixed seed, which a flag on the command line can override.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// escaped writes each UTF-16 code unit as a JSON escape, so that a test can split a surrogate pair
// between two deltas.
func escaped(units []uint16) string {
	var b strings.Builder
	for _, unit := range units {
		fmt.Fprintf(&b, `\u%04x`, unit)
	}
	return b.String()
}

// The messages use only a few letters, so that deltas and messages are likely to repeat each other.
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

func TestClaudeSaysTheSameWithDeltasLostOrWithdrawn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		messages := rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("aab \n🌱")), 1, 6, -1), 1, 5).Draw(t, "messages")
		lines, last := []string{claudeInit}, ""
		for _, message := range messages {
			units := utf16.Encode([]rune(message))
			if rapid.Bool().Draw(t, "withdrawn") {
				lines = append(lines, claudeDelta("b"), `{"type":"stream_event","event":{"type":"message_stop"},"abandoned_blocks":{}}`)
			}
			for rest := units; len(rest) > 0; {
				n := rapid.IntRange(1, len(rest)).Draw(t, "delta")
				if rapid.IntRange(0, 3).Draw(t, "lost") > 0 {
					lines = append(lines, claudeDelta(escaped(rest[:n])))
				}
				rest = rest[n:]
			}
			last = escaped(units)
			lines = append(lines, claudeText(last))
		}
		var got []string
		for ev := range events(append(lines, claudeResult(last, ""))...) {
			if ev.Kind == dedup.MessageEnded {
				got = append(got, string(ev.Message.Text))
			}
		}
		if !slices.Equal(got, messages) {
			t.Fatalf("got %q from\n%s", got, strings.Join(lines, "\n"))
		}
	})
}

func TestEveryAgentTellsTheSameRunAlike(t *testing.T) {
	for seed := range uint64(30) {
		var want string
		for _, agent := range []string{"cursor", "claude", "codex"} {
			for _, deltas := range []bool{false, true} {
				p := gen.Claude.WithDeltas(deltas)
				p.Agent = agent
				var got strings.Builder
				stream := string(gen.Stream(p, seed, 1))
				if err := render.Text(&got, events(stream), render.Options{Thinking: true}); err != nil {
					t.Fatal(err)
				}
				for ev := range events(stream) {
					if ev.Kind == dedup.RunEnded {
						fmt.Fprintln(&got, ev.Run.Status, ev.Run.Calls, ev.Run.FailedCalls, ev.Run.Usage.Models[0].Total())
					}
				}
				want = cmp.Or(want, got.String())
				if got.String() != want {
					t.Fatalf("seed %d, %s, deltas %v:\n%s\nwant\n%s", seed, agent, deltas, &got, want)
				}
			}
		}
	}
}
