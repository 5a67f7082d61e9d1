package dedup

import (
	"cmp"
	"hash/maphash"
	"time"

	"github.com/cstream/cstream/decode/wire"
)

// results remembers how the latest sessions ended, so that a duplicate of a result does not begin a
// second run.
type results struct {
	// These map the hash of a session to the hash of its last result. To bound memory, newer
	// replaces older once it has maxResults entries.
	newer, older map[uint64]uint64
	lastSession  string
	seed         maphash.Seed
}

const maxResults = 4096

func (rs *results) add(session string, ev *wire.Event) {
	if len(rs.newer) == maxResults {
		clear(rs.older)
		rs.newer, rs.older = rs.older, rs.newer
	}
	rs.newer = withKey(rs.newer, maphash.String(rs.seed, session), rs.hash(ev))
	rs.lastSession = session
}

func (rs *results) forget(session string) {
	key := maphash.String(rs.seed, session)
	delete(rs.newer, key)
	delete(rs.older, key)
}

// last returns the hash of a session's last result, and whether the session has had a result.
func (rs *results) last(session []byte) (hash uint64, found bool) {
	key := maphash.String(rs.seed, cmp.Or(string(session), rs.lastSession))
	if hash, found = rs.newer[key]; !found {
		hash, found = rs.older[key]
	}
	return hash, found
}

// repeats reports whether a result is a duplicate of its session's last result.
func (rs *results) repeats(ev *wire.Event) bool {
	last, found := rs.last(ev.SessionID)
	return found && last == rs.hash(ev)
}

func (rs *results) hash(ev *wire.Event) uint64 {
	e := ev.Ending
	return maphash.Comparable(rs.seed, struct {
		request, text uint64
		duration      time.Duration
		tokens        [4]int64
		failed        bool
	}{
		maphash.Bytes(rs.seed, e.RequestID), maphash.Bytes(rs.seed, ev.Text), e.Duration.Value,
		[4]int64{e.Reported.Input, e.Reported.Output, e.Reported.CacheRead, e.Reported.CacheWrite}, e.Failed,
	})
}
