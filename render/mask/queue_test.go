package mask

import (
	"testing"

	"github.com/cstream/cstream/dedup"
)

func TestADeadRunHoldsNoOtherUp(t *testing.T) {
	var q queue
	dead, live := new(dedup.Run), new(dedup.Run)
	q.add(&dedup.Event{Kind: dedup.RunStarted, Run: dead, Line: 1}, false)
	q.add(&dedup.Event{Kind: dedup.RunStarted, Run: live, Line: maxSilence}, false)
	if q.take() != nil {
		t.Error("a run that may yet name a secret was let through")
	}
	q.add(&dedup.Event{Kind: dedup.Notice, Run: live, Line: maxSilence + 1}, false)
	if first := q.take(); first == nil || first.Run != dead || q.take() != nil {
		t.Errorf("got %+v", first)
	}
}
