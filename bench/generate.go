// Package bench makes up realistic runs of Cursor's CLI, for benchmarks and
// tests. The same seed gives the same bytes.
package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
)

// A Profile says what most of a stream's bytes are.
type Profile struct {
	Name     string
	turns    int // the most turns in a run; each thinks, speaks and calls tools
	words    int // the most words in a thought or a message
	calls    int // the most calls in a turn
	fileSize int // the most bytes in a file
}

// Profiles are a mix like that of real coding runs, mostly deltas, and mostly
// large tool results.
var Profiles = []Profile{
	{Name: "mixed", turns: 16, words: 80, calls: 4, fileSize: 5 << 10},
	{Name: "deltas", turns: 4, words: 1500, calls: 1, fileSize: 300},
	{Name: "tools", turns: 16, words: 20, calls: 4, fileSize: 120 << 10},
}

// Generate writes whole, successful runs until it has written size bytes.
func Generate(w io.Writer, p Profile, seed uint64, size int) error {
	g := generator{Profile: p, Rand: rand.New(rand.NewPCG(seed, 0)), now: 1_790_000_000_000}
	for size > 0 {
		g.out.Reset()
		g.run()
		n, err := w.Write(g.out.Bytes())
		if err != nil {
			return err
		}
		size -= n
	}
	return nil
}

// Stream returns what Generate writes.
func Stream(p Profile, seed uint64, size int) []byte {
	var b bytes.Buffer
	_ = Generate(&b, p, seed, size) // a Buffer takes everything
	return b.Bytes()
}

type generator struct {
	Profile
	*rand.Rand
	out                bytes.Buffer
	now                int64
	session, modelCall string
}

const cwd = "/home/dev/shop"

var models = []string{"Composer 2.5", "Auto", "Claude Sonnet 5", "GPT-5.5 High"}

func (g *generator) run() {
	g.session = g.id()
	g.now += g.Int64N(3_600_000)
	start := g.now
	g.line(`{"type":"system","subtype":"init","apiKeySource":"env","cwd":"` + cwd + `","session_id":"` + g.session +
		`","model":"` + models[g.IntN(len(models))] + `","permissionMode":"default"}`)
	g.line(g.message("user", strings.Join(g.prose(30), "")) + "}")
	var all strings.Builder
	for turns := 1 + g.IntN(g.turns); turns > 0; turns-- {
		g.modelCall = g.id()
		g.think()
		text := g.speak()
		if all.WriteString(text); turns == 1 {
			g.line(g.message("assistant", text) + "}")
			break
		}
		g.line(g.message("assistant", text) + `,"model_call_id":"` + g.modelCall + `"` + g.stamp())
		g.callTools()
	}
	g.line(fmt.Sprintf(`{"type":"result","subtype":"success","duration_ms":%d,"duration_api_ms":%[1]d,"is_error":false,"result":%s,`+
		`"session_id":"%s","request_id":"%s","usage":{"inputTokens":%d,"outputTokens":%d,"cacheReadTokens":%d,"cacheWriteTokens":%d}}`,
		g.now-start, quote(all.String()), g.session, g.id(), 1+g.IntN(90_000), g.IntN(9_000), g.IntN(900_000), g.IntN(20_000)))
}

func (g *generator) think() {
	for _, word := range g.prose(2 * g.words) {
		g.line(`{"type":"thinking","subtype":"delta","text":` + quote(word) + `,"session_id":"` + g.session + `"` + g.stamp())
	}
	g.line(`{"type":"thinking","subtype":"completed","session_id":"` + g.session + `"` + g.stamp())
}

func (g *generator) speak() string {
	words := g.prose(g.words)
	for _, word := range words {
		g.line(g.message("assistant", word) + g.stamp())
	}
	return strings.Join(words, "")
}

func (g *generator) message(role, text string) string {
	return `{"type":"` + role + `","message":{"role":"` + role + `","content":[{"type":"text","text":` + quote(text) +
		`}]},"session_id":"` + g.session + `"`
}

// stamp lets some time pass, and ends an event.
func (g *generator) stamp() string {
	g.now += g.Int64N(60)
	return fmt.Sprintf(`,"timestamp_ms":%d}`, g.now)
}

func (g *generator) line(event string) { g.out.WriteString(event + "\n") }

func (g *generator) id() string {
	hex := fmt.Sprintf("%016x%016x", g.Uint64(), g.Uint64())
	return hex[:8] + "-" + hex[8:12] + "-" + hex[12:16] + "-" + hex[16:20] + "-" + hex[20:]
}

// quote writes a string as JavaScript does.
func quote(text string) string {
	var b strings.Builder
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	_ = e.Encode(text) // any string can be encoded
	return strings.TrimSuffix(b.String(), "\n")
}
