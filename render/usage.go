package render

import (
	"iter"
	"math/big"
	"strconv"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/usage"
)

// A field is one named value of a usage record, for JSON and CSV alike. An
// empty value is unknown.
type field struct {
	name, value string
	isText      bool
}

func runFields(r usage.Record) []field {
	var s usage.Sums
	s.Add(r)
	return append([]field{
		{"source", r.Source, true},
		{"session_id", r.SessionID, true},
		{"request_id", r.RequestID, true},
		{"model", r.Model, true},
		{"status", string(r.Status), true},
		{"started_at", timestamp(r.StartedAt), true},
	}, sumFields(&s)...)
}

func groupFields(keys []usage.Key, g *usage.Group) []field {
	var fields []field
	for i, key := range keys {
		name := string(key)
		if key == usage.Session {
			name = "session_id"
		}
		fields = append(fields, field{name, g.Values[i], true})
	}
	return append(append(fields,
		field{name: "runs", value: strconv.Itoa(g.Runs)},
		field{name: "runs_without_usage", value: strconv.Itoa(g.RunsWithoutUsage)},
		field{name: "runs_without_price", value: strconv.Itoa(g.RunsWithoutPrice)},
	), sumFields(&g.Sums)...)
}

func sumFields(s *usage.Sums) []field {
	sum := func(name string, n *big.Int) field {
		if n == nil {
			return field{name: name}
		}
		return field{name: name, value: n.String()}
	}
	cost := field{name: "cost_usd"}
	if s.Cost != nil {
		places, _ := s.Cost.FloatPrec() // prices are decimals, so this is exact
		cost.value = s.Cost.FloatString(places)
	}
	return []field{
		sum("duration_ms", s.Duration), sum("tool_calls", s.Calls),
		sum("input_tokens", s.Input), sum("output_tokens", s.Output),
		sum("cache_read_tokens", s.CacheRead), sum("cache_write_tokens", s.CacheWrite),
		sum("cached_tokens", s.Cached), sum("reasoning_tokens", s.Reasoning),
		sum("total_tokens", s.Total), cost,
	}
}

func (o *object) fields(fields []field) {
	for _, f := range fields {
		if f.isText {
			o.text(f.name, f.value)
		} else {
			o.literal(f.name, f.value)
		}
	}
}

// RunRecords yields a JSON record for each run.
func RunRecords(records iter.Seq[usage.Record]) iter.Seq[decode.Value] {
	return func(yield func(decode.Value) bool) {
		var o object
		for r := range records {
			o.fields(runFields(r))
			if o.raw("usage", r.Usage.Raw); !yield(o.end(r.Source, r.Line)) {
				return
			}
		}
	}
}

// GroupRecords yields a JSON record for each group.
func GroupRecords(report usage.Report) iter.Seq[decode.Value] {
	return func(yield func(decode.Value) bool) {
		var o object
		for _, g := range report.Groups {
			if o.fields(groupFields(report.Keys, g)); !yield(o.end("", 0)) {
				return
			}
		}
	}
}
