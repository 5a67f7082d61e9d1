// Package gen makes up realistic runs of Cursor's CLI, Claude Code and Codex, for
// benchmarks and tests. The same seed gives the same bytes.
package gen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
)

// A Profile says whose stream it is, and what most of its bytes are.
type Profile struct {
	Name, Agent string
	turns       int // the most turns in a run; each thinks, speaks and calls tools
	words       int // the most words in a thought or a message
	calls       int // the most calls in a turn
	fileSize    int // the most bytes in a file
	deltas      int // in how many runs of 4 the text comes as deltas too
	// mix has a letter for each share of the calls: read, edit, grep, list and shell.
	mix string
	// large is the most bytes in the one result of 25 that is not bound by fileSize.
	large int
	// lineSize is about how long a line of a result is. It sets how many escapes there are.
	lineSize int
}

// Real are shaped as recorded runs are: in the bytes of a run, a line, a value and an escape,
// and in what most of those bytes are.
var Real = []Profile{
	{Name: "short", Agent: "cursor", turns: 3, words: 11, calls: 3, fileSize: 640, deltas: 1, mix: "rregsssl", lineSize: 22},
	{Name: "long", Agent: "cursor", turns: 19, words: 10, calls: 5, fileSize: 15 << 10, deltas: 1, mix: "rgggllssss", large: 1200 << 10, lineSize: 46},
	{Name: "claude", Agent: "claude", turns: 50, words: 15, calls: 2, fileSize: 5500, deltas: 1, mix: "rrreegssss", large: 45 << 10, lineSize: 12},
	{Name: "codex", Agent: "codex", turns: 28, words: 24, calls: 3, fileSize: 3600, mix: "rrregsssss", large: 50 << 10, lineSize: 26},
}

// Profiles are small runs for tests: for Cursor, a mix of short lines, mostly
// deltas, and mostly large tool results; and a mix for each other agent.
var Profiles = []Profile{
	{Name: "mixed", Agent: "cursor", turns: 3, words: 12, calls: 3, fileSize: 600, deltas: 1},
	{Name: "deltas", Agent: "cursor", turns: 4, words: 1500, calls: 1, fileSize: 300, deltas: 4},
	{Name: "tools", Agent: "cursor", turns: 16, words: 20, calls: 4, fileSize: 120 << 10, deltas: 4},
	{Name: "claude", Agent: "claude", turns: 8, words: 30, calls: 3, fileSize: 2 << 10, deltas: 1},
	{Name: "codex", Agent: "codex", turns: 8, words: 30, calls: 3, fileSize: 2 << 10},
}

// WithDeltas returns the profile with deltas in every run, or in none. The runs
// say and do the same either way.
func (p Profile) WithDeltas(on bool) Profile {
	p.deltas = 0
	if on {
		p.deltas = 4
	}
	return p
}

// Generate writes whole, successful runs until it has written size bytes.
func Generate(w io.Writer, p Profile, seed uint64, size int) error {
	g := generator{Profile: p, Rand: rand.New(rand.NewPCG(seed, 0)), now: 1_790_000_000_000}
	write := map[string]func(*writer, *run){"cursor": (*writer).cursor, "claude": (*writer).claude, "codex": (*writer).codex}[p.Agent]
	for size > 0 {
		r := g.run()
		out := writer{generator: generator{Rand: rand.New(rand.NewPCG(g.Uint64(), 0)), now: g.now}}
		write(&out, r)
		n, err := w.Write(out.Bytes())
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
	now int64
}

// A run is what happens, in no one agent's terms.
type run struct {
	session, model, prompt               string
	turns                                []turn
	deltas                               bool
	input, output, cacheRead, cacheWrite int
}

type turn struct {
	thought, message []string // in deltas
	calls            []call   // the last turn has none
}

const cwd = "/home/dev/shop"

var models = []string{"Composer 2.5", "Auto", "Claude Sonnet 5", "GPT-5.5 High"}

func (g *generator) run() *run {
	g.now += g.Int64N(3_600_000)
	r := &run{
		session: g.id(), model: models[g.IntN(len(models))], prompt: strings.Join(g.prose(30), ""), deltas: g.IntN(4) < g.deltas,
		input: 1 + g.IntN(90_000), output: g.IntN(9_000), cacheRead: g.IntN(900_000), cacheWrite: g.IntN(20_000),
	}
	for left := g.IntN(g.turns); left >= 0; left-- {
		t := turn{thought: g.prose(2 * g.words), message: g.prose(g.words)}
		for range min(left, 1) * (1 + g.IntN(g.calls)) {
			t.calls = append(t.calls, g.call())
		}
		r.turns = append(r.turns, t)
	}
	return r
}

func (g *generator) id() string {
	hex := fmt.Sprintf("%016x%016x", g.Uint64(), g.Uint64())
	return hex[:8] + "-" + hex[8:12] + "-" + hex[12:16] + "-" + hex[16:20] + "-" + hex[20:]
}

// A writer writes a run as an agent would. Its ids and times are its own.
type writer struct {
	generator
	bytes.Buffer
}

func (w *writer) line(parts ...string) {
	for _, part := range parts {
		w.WriteString(part)
	}
	w.WriteByte('\n')
}

// tick lets some time pass, and returns the time in Unix milliseconds.
func (w *writer) tick() int64 {
	w.now += w.Int64N(60)
	return w.now
}

// quote writes a string as JavaScript does.
func quote(text string) string {
	var b strings.Builder
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	_ = e.Encode(text) // any string can be encoded
	return strings.TrimSuffix(b.String(), "\n")
}
