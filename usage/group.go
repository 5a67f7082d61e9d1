package usage

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"
)

// A Key is something to group runs by.
type Key string

// The keys. Day and Month are those of a run's first timestamp.
const (
	Day     Key = "day"
	Month   Key = "month"
	Model   Key = "model"
	Session Key = "session"
	Source  Key = "source"
)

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

// GroupBy adds up the records by keys, with days and months as in zone, or UTC
// if that is nil. With no keys there is one group, even of no runs.
func GroupBy(records iter.Seq[Record], keys []Key, zone *time.Location) Report {
	report := Report{Keys: keys}
	if len(keys) == 0 {
		report.Total = Totals(records)
		report.Groups = []*Group{{Sums: report.Total}}
		return report
	}
	groups := map[string]*Group{}
	for r := range records {
		values := make([]string, len(keys))
		for i, key := range keys {
			values[i] = key.of(r, cmp.Or(zone, time.UTC))
		}
		id := fmt.Sprintf("%q", values)
		if groups[id] == nil {
			groups[id] = &Group{Values: values}
		}
		groups[id].Add(r)
		report.Total.Add(r)
	}
	report.Groups = slices.SortedFunc(maps.Values(groups), func(a, b *Group) int {
		return slices.CompareFunc(a.Values, b.Values, unknownLast)
	})
	return report
}

func (k Key) of(r Record, zone *time.Location) string {
	switch {
	case k == Model:
		return r.Model
	case k == Session:
		return r.SessionID
	case k == Source:
		return r.Source
	case k == Day && r.StartedAt.Known:
		return time.UnixMilli(r.StartedAt.Value).In(zone).Format(time.DateOnly)
	case k == Month && r.StartedAt.Known:
		return time.UnixMilli(r.StartedAt.Value).In(zone).Format("2006-01")
	}
	return ""
}

func unknownLast(a, b string) int {
	if a == "" || b == "" {
		return len(b) - len(a)
	}
	return strings.Compare(a, b)
}
