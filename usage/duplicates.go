package usage

import (
	"hash/maphash"
	"time"

	"github.com/cstream/cstream/dedup"
)

// duplicates recognizes a run that appears in several inputs, whole or truncated. It stores only
// hashes of the runs.
type duplicates struct {
	seed    maphash.Seed
	counted map[uint64]struct{}
	// finished maps the fingerprints of runs that have a result to the number of their input. The
	// number is 0 if several inputs have the fingerprint.
	finished map[uint64]int32
	longest  map[uint64]extent // by fingerprint, the longest of the runs that have no result
}

// An extent is how much of a run one input holds.
type extent struct {
	span          time.Duration
	events, input int
}

// A fingerprint is something that a truncated copy of a run shares with the whole run.
type fingerprint struct {
	session, process, model, prompt string
	first, last                     int64
	tokens                          [4]int64
}

// mayBeTruncated reports whether r lacks its start, or lacks its end and could be matched to a
// whole run.
func mayBeTruncated(r *dedup.Run) bool {
	return !r.HasInit || r.Status == dedup.RunUnfinished && hasIdentity(r)
}

func hasIdentity(r *dedup.Run) bool {
	return r.Agent.HasRunIdentity || r.Record != nil || r.StartID != ""
}

// startFingerprint identifies a run by the most specific facts known about its start.
func startFingerprint(r *dedup.Run) fingerprint {
	if r.Record != nil {
		return fingerprint{session: r.SessionID, process: r.Record.Process, first: r.Record.StartedAt.UnixMilli()}
	}
	if r.StartID != "" {
		return fingerprint{session: r.SessionID, process: r.StartID}
	}
	if r.StartedAt.IsZero() {
		return fingerprint{session: r.SessionID, model: r.Model, prompt: r.Prompt}
	}
	return fingerprint{session: r.SessionID, first: r.StartedAt.UnixMilli()}
}

func endFingerprint(r *dedup.Run) fingerprint {
	return fingerprint{session: r.SessionID, last: r.LastAt.UnixMilli()}
}

// secondHalfFingerprint marks a session in which a run has its result but not its start.
func secondHalfFingerprint(r *dedup.Run) fingerprint {
	return fingerprint{session: r.SessionID, first: -1}
}

// tokenFingerprint identifies a run by its token counts. It serves an agent that names the session
// only on its first line.
func tokenFingerprint(r *dedup.Run) fingerprint {
	t := r.Usage.Reported
	return fingerprint{tokens: [4]int64{t.Input, t.Output, t.CacheRead, t.CacheWrite}}
}

func extentOf(r *dedup.Run) extent {
	return extent{r.LastAt.Sub(r.StartedAt), r.Events, r.Input.Number}
}

func (e extent) exceeds(other extent) bool {
	return e.span > other.span || e.span == other.span && e.events > other.events
}

func (d *duplicates) hash(f fingerprint) uint64 { return maphash.Comparable(d.seed, f) }

// remember stores the fingerprints of a run, in case another input has a truncated copy of it.
func (d *duplicates) remember(r *dedup.Run) {
	input := r.Input.Number
	if d.counted == nil {
		*d = duplicates{maphash.MakeSeed(), map[uint64]struct{}{}, map[uint64]int32{}, map[uint64]extent{}}
	}
	if isOnlyInput := input == 1 && !r.Input.HasNext; isOnlyInput {
		return
	}
	if !r.HasInit {
		if r.Status != dedup.RunUnfinished {
			d.rememberFinished(secondHalfFingerprint(r), input)
		}
		return
	}
	if r.Agent.OneAtATime && r.Usage.Reported.Total() > 0 {
		d.rememberFinished(tokenFingerprint(r), input)
	}
	if !hasIdentity(r) {
		return
	}
	if r.Status != dedup.RunUnfinished {
		bare := fingerprint{session: r.SessionID, model: r.Model}
		for _, f := range []fingerprint{bare, {session: r.SessionID, model: r.Model, prompt: r.Prompt}, startFingerprint(r)} {
			d.rememberFinished(f, input)
		}
		return
	}
	if !r.StartedAt.IsZero() {
		d.rememberUnfinished(endFingerprint(r), r)
	}
	if !r.StartedAt.IsZero() || r.StartID != "" { // otherwise two unfinished runs of one session may begin alike
		d.rememberUnfinished(startFingerprint(r), r)
	}
}

func (d *duplicates) rememberUnfinished(f fingerprint, r *dedup.Run) {
	if key, e := d.hash(f), extentOf(r); e.exceeds(d.longest[key]) {
		d.longest[key] = e
	}
}

func (d *duplicates) rememberFinished(f fingerprint, input int) {
	key, where := d.hash(f), int32(input)
	if other, seen := d.finished[key]; seen && other != where {
		where = 0
	}
	d.finished[key] = where
}

func (d *duplicates) finishedElsewhere(key uint64, input int) bool {
	where, seen := d.finished[key]
	return seen && int(where) != input
}

// isDuplicate reports whether a run has been counted already, or is a truncated copy of another
// run. If it is neither, it is now marked as counted.
func (d *duplicates) isDuplicate(r *dedup.Run) bool {
	if d.isTruncatedCopy(r) {
		return true
	}
	key := maphash.Comparable(d.seed, identify(r))
	// The record identifies the run best. Its plain identity is stored too, since a truncated copy
	// may lack the record.
	if r.Record != nil {
		d.counted[key] = struct{}{}
		key = maphash.Comparable(d.seed, recordedIdentity{startFingerprint(r), r.Status, r.RequestID, r.Events})
	}
	_, seen := d.counted[key]
	d.counted[key] = struct{}{}
	return seen
}

// isTruncatedCopy reports whether r is a truncated copy of a run in another input. It handles only
// runs that have no result or no id. Any other copy that lacks its start has the same identity as
// the whole run.
func (d *duplicates) isTruncatedCopy(r *dedup.Run) bool {
	input := r.Input.Number
	if r.Agent.OneAtATime && !r.HasInit && d.finishedElsewhere(d.hash(tokenFingerprint(r)), input) {
		return true
	}
	if r.Status != dedup.RunUnfinished || r.HasInit && r.ErrorFromLog {
		return false
	}
	key := d.hash(startFingerprint(r))
	if !r.HasInit {
		key = d.hash(endFingerprint(r))
	}
	if d.finishedElsewhere(key, input) {
		return true
	}
	longest, seen := d.longest[key]
	return seen && longest.input != input && longest.exceeds(extentOf(r))
}

// isCountedBySecondHalf reports whether r is the first half of a run whose log was split, as by log
// rotation, and whose result in the other half counts all the run's tokens. The agents with a StartID
// are those whose result does so.
func (d *duplicates) isCountedBySecondHalf(r *dedup.Run) bool {
	isFirstHalf := r.StartID != "" && r.Status == dedup.RunUnfinished && !r.ErrorFromLog
	return isFirstHalf && d.finishedElsewhere(d.hash(secondHalfFingerprint(r)), r.Input.Number)
}

// An identity is equal for two copies of a run, and differs between two runs.
type identity struct {
	session, request, model, prompt, reason string
	status                                  dedup.RunStatus
	numbers                                 [5]int64
}

// recordedIdentity is the identity of a run that cstream started and recorded.
type recordedIdentity struct {
	start   fingerprint
	status  dedup.RunStatus
	request string
	events  int
}

func identify(r *dedup.Run) identity {
	id := identity{session: r.SessionID, request: r.RequestID, status: r.Status}
	t := r.Usage.Reported
	if r.Status != dedup.RunUnfinished && (r.RequestID != "" || r.Duration.Known || t.Total() > 0) {
		id.numbers = [5]int64{int64(r.Duration.Value), t.Input, t.Output, t.CacheRead, t.CacheWrite}
		return id
	}
	// Without a distinctive result, the run is identified by its times, or else by its line and
	// size.
	id.model, id.prompt, id.reason = r.Model, r.Prompt, r.Error
	id.numbers = [5]int64{r.StartedAt.UnixMilli(), r.LastAt.UnixMilli(), int64(r.Events)}
	if r.StartedAt.IsZero() || r.Agent.OneAtATime {
		id.numbers[3], id.numbers[4] = int64(r.Line), int64(r.Bytes)
	}
	return id
}
