package usage

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cstream/cstream/decode/wire"
)

// A Key is something to group runs by.
type Key string

// The keys. Those of time go by a run's first timestamp, and a Week is named by
// its Monday.
const (
	Day     Key = "day"
	Week    Key = "week"
	Month   Key = "month"
	Agent   Key = "agent"
	Model   Key = "model"
	Project Key = "project" // the run's folder
	Repo    Key = "repo"
	Branch  Key = "branch"
	Session Key = "session"
	Source  Key = "source"
	Status  Key = "status"
)

// Keys lists all the keys.
func Keys() []Key {
	return []Key{Day, Week, Month, Agent, Model, Project, Repo, Branch, Session, Source, Status}
}

// A Group is the runs that agree on some keys.
type Group struct {
	Values []string // one for each key; empty if unknown
	Sums
}

// A Report is runs in groups.
type Report struct {
	Keys   []Key
	Groups []*Group // sorted by their values, unknown last
	Total  Sums
}

// GroupBy adds up the records by keys, with dates as in zone, or UTC if that is
// nil. With no keys there is one group, even of no runs. By Model, each model gets
// its own tokens and cost, and the run counts under the one that it began with.
func GroupBy(records iter.Seq[PricedRun], keys []Key, zone *time.Location) Report {
	report := Report{Keys: keys}
	if len(keys) == 0 {
		report.Total = Totals(records)
		report.Groups = []*Group{{Sums: report.Total}}
		return report
	}
	groups := map[string]*Group{}
	groupOf := func(r PricedRun, model string) *Group {
		var id []byte
		values := make([]string, len(keys))
		for i, key := range keys {
			values[i] = key.of(r, model, cmp.Or(zone, time.UTC))
			id = strconv.AppendQuote(id, values[i])
		}
		if groups[string(id)] == nil {
			groups[string(id)] = &Group{Values: values}
		}
		return groups[string(id)]
	}
	for r := range records {
		report.Total.Add(r)
		if !slices.Contains(keys, Model) {
			groupOf(r, "").Add(r)
			continue
		}
		groupOf(r, r.Model).count(r)
		for _, share := range r.Models {
			groupOf(r, share.Model).addTokens(share.Tokens, share.Cost)
		}
	}
	report.Groups = slices.SortedFunc(maps.Values(groups), func(a, b *Group) int {
		return slices.CompareFunc(a.Values, b.Values, unknownLast)
	})
	return report
}

func (k Key) of(r PricedRun, model string, zone *time.Location) string {
	switch k {
	case Agent:
		return r.Agent.Name
	case Model:
		return model
	case Project:
		return r.Cwd
	case Repo:
		return cmp.Or(r.Record, new(wire.ProcessInfo)).Repo
	case Branch:
		return cmp.Or(r.Record, new(wire.ProcessInfo)).Branch
	case Session:
		return r.SessionID
	case Source:
		return r.Input.Name
	case Status:
		return string(r.Status)
	}
	if r.StartedAt.IsZero() {
		return ""
	}
	at := r.StartedAt.In(zone)
	switch k {
	case Month:
		return at.Format("2006-01")
	case Week:
		sinceMonday := (int(at.Weekday()) + 6) % 7
		at = time.Date(at.Year(), at.Month(), at.Day()-sinceMonday, 0, 0, 0, 0, time.UTC)
	}
	return at.Format(time.DateOnly)
}

func unknownLast(a, b string) int {
	if a == "" || b == "" {
		return len(b) - len(a)
	}
	return strings.Compare(a, b)
}
