package record

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
)

// CallKeys are what calls can be grouped by.
var CallKeys = []string{"tool", "target", "path", "status", "agent", "run"}

// A CallGroup adds up the calls that agree in some keys.
type CallGroup struct {
	keys, values                []string
	calls, failed, denied, runs int64
	lastRun                     int
	duration                    wire.Maybe[time.Duration]
}

// GroupCalls takes the ends of calls, run by run, and returns their groups in order of their keys.
func GroupCalls(ends iter.Seq[*dedup.Event], keys []string) []*CallGroup {
	groups := map[string]*CallGroup{}
	for ev := range ends {
		c := ev.Call
		all := []string{c.Tool, c.Target, c.Path, string(c.Status), ev.Run.Agent.Name, c.RunID} // as in CallKeys
		var values []string
		for _, key := range keys {
			values = append(values, all[slices.Index(CallKeys, key)])
		}
		id := strings.Join(values, "\x00\x01")
		if groups[id] == nil {
			groups[id] = &CallGroup{keys: keys, values: values}
		}
		groups[id].add(c, ev.Run.Number)
	}
	return slices.SortedFunc(maps.Values(groups), func(a, b *CallGroup) int { return slices.Compare(a.values, b.values) })
}

func (g *CallGroup) add(c *dedup.Call, run int) {
	g.calls++
	switch c.Status {
	case dedup.CallFailed:
		g.failed++
	case dedup.CallDenied:
		g.denied++
	}
	if run != g.lastRun {
		g.runs, g.lastRun = g.runs+1, run
	}
	if c.Duration.Known {
		g.duration = wire.Known(g.duration.Value + c.Duration.Value)
	}
}

// CallGroup returns the record of `tools --by`.
func (m *Maker) CallGroup(g *CallGroup) decode.Value {
	for i, key := range g.keys {
		m.o.Text(key, g.values[i])
	}
	m.o.Int("calls", g.calls, true)
	m.o.Int("failed_calls", g.failed, true)
	m.o.Int("denied_calls", g.denied, true)
	m.o.Int("runs", g.runs, true)
	m.o.Int("duration_ms", g.duration.Value.Milliseconds(), g.duration.Known)
	return m.end("", 0)
}

// CallGroupFields returns the names in that record.
func CallGroupFields(keys []string) []string {
	return Fields(new(Maker).CallGroup(&CallGroup{keys: keys, values: keys}))
}
