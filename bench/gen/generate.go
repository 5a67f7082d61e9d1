// Package gen generates synthetic runs of Cursor's CLI, Claude Code and Codex, for tests and for the
// benchmarks that count allocations. The same seed gives the same bytes. Real runs take longer to read
// than generated runs, so measure speed with bench/compare.
package gen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
)

// A Profile describes a kind of stream: which agent prints it, and what most of its bytes are.
type Profile struct {
	Name, Agent string
	turns       int // the most turns in a run; each thinks, speaks and calls tools
	words       int // the most deltas in a message; a thought has up to twice as many
	calls       int // the most calls in a turn
	fileSize    int // the most bytes in a file
	deltas      int // how many runs out of 4 also send their text as deltas
}

// The profiles.
var (
	Mixed  = Profile{Name: "mixed", Agent: "cursor", turns: 3, words: 12, calls: 3, fileSize: 600, deltas: 1}        // short lines of every kind
	Deltas = Profile{Name: "deltas", Agent: "cursor", turns: 4, words: 1500, calls: 1, fileSize: 300, deltas: 4}     // mostly deltas
	Tools  = Profile{Name: "tools", Agent: "cursor", turns: 16, words: 20, calls: 4, fileSize: 120 << 10, deltas: 4} // mostly large tool results
	Claude = Profile{Name: "claude", Agent: "claude", turns: 8, words: 30, calls: 3, fileSize: 2 << 10, deltas: 1}
	Codex  = Profile{Name: "codex", Agent: "codex", turns: 8, words: 30, calls: 3, fileSize: 2 << 10}

	Profiles = []Profile{Mixed, Deltas, Tools, Claude, Codex}
)

// WithDeltas returns the profile with deltas in every run, or in none. The runs have the same text and
// calls either way.
func (p Profile) WithDeltas(on bool) Profile {
	p.deltas = 0
	if on {
		p.deltas = 4
	}
	return p
}

// Stream returns whole, successful runs that add up to at least size bytes.
func Stream(p Profile, seed uint64, size int) (stream []byte) {
	g := generator{Profile: p, Rand: rand.New(rand.NewPCG(seed, 0)), now: 1_790_000_000_000}
	write := map[string]func(*writer, *run){"cursor": (*writer).cursor, "claude": (*writer).claude, "codex": (*writer).codex}[p.Agent]
	for len(stream) < size {
		r := g.run()
		out := writer{generator: generator{Rand: rand.New(rand.NewPCG(g.Uint64(), 0)), now: g.now}}
		write(&out, r)
		stream = append(stream, out.Bytes()...)
	}
	return stream
}

type generator struct {
	Profile
	*rand.Rand
	now int64
}

// A run is the content of a generated run, independent of any agent's format.
type run struct {
	session, model, prompt               string
	turns                                []turn
	deltas                               bool
	input, output, cacheRead, cacheWrite int
}

type turn struct {
	thought, message []string // each split into deltas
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

// A writer writes a run in an agent's format. It has its own generator for ids and times, so writing a
// run does not change the content of later runs.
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

// quote returns text as a JSON string. Like JavaScript, it does not escape <, > and &.
func quote(text string) string {
	var b strings.Builder
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	_ = e.Encode(text) // any string can be encoded
	return strings.TrimSuffix(b.String(), "\n")
}
