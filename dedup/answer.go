package dedup

import (
	"bytes"
	"iter"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/jsonwrite"
	"github.com/cstream/cstream/internal/rawjson"
)

// Answers keeps only each run's RunStarted and RunEnded events and its answer. The answer of a
// successful run is yielded as Text and MessageEnded events, as soon as it is known.
//
// The answer is the run's last message. For Cursor it is all the messages since the last tool call began,
// if there are any. If the agent writes a plan, the messages before the plan are not part of the answer.
func Answers(events iter.Seq[*Event]) iter.Seq[*Event] {
	return func(yield func(*Event) bool) {
		var filter AnswerFilter
		for ev := range events {
			for _, kept := range filter.Add(ev) {
				if !yield(kept) {
					return
				}
			}
		}
	}
}

// An AnswerFilter does the work of Answers for a caller that receives events one at a time. The zero
// value is ready to use.
type AnswerFilter struct{ open map[*Run]answer }

// Add returns the events that Answers would yield for ev.
func (f *AnswerFilter) Add(ev *Event) (kept []*Event) {
	switch ev.Kind {
	case MessageEnded, CallStarted:
		f.open = withKey(f.open, ev.Run, f.open[ev.Run].after(ev))
	case Concluded, RunEnded:
		if ev.Run.Status == RunSuccess {
			kept = f.open[ev.Run].events(ev)
		}
		delete(f.open, ev.Run)
	}
	if ev.Kind == RunStarted || ev.Kind == RunEnded {
		kept = append(kept, ev)
	}
	return kept
}

// An answer holds the messages that would be the answer if the run ended now.
type answer struct {
	messages []*Message
	stale    bool // a call has begun since the last message
}

// after returns the answer updated for a MessageEnded or CallStarted event.
func (a answer) after(ev *Event) answer {
	switch {
	case ev.Kind == CallStarted && !ev.Call.Planning && ev.Call.ParentID == "":
		return answer{a.messages[max(0, len(a.messages)-1):], true}
	case ev.Kind == CallStarted, len(bytes.TrimSpace(ev.Message.Text)) == 0:
		return a
	case a.stale || ev.Message.Plan || !ev.Run.Agent.ResultHasAllText && !a.hasPlan():
		a = answer{}
	}
	a.messages = append(a.messages, ev.Message.clone())
	return a
}

func (a answer) hasPlan() bool { return len(a.messages) > 0 && a.messages[0].Plan }

// events returns the answer as events, which take their input and line from end.
func (a answer) events(end *Event) (events []*Event) {
	for _, m := range a.messages {
		events = append(events,
			&Event{Kind: Text, Run: end.Run, Input: end.Input, Line: end.Line, Text: m.Text},
			&Event{Kind: MessageEnded, Run: end.Run, Input: end.Input, Line: end.Line, Message: m})
	}
	return events
}

func (a answer) String() string {
	var paragraphs [][]byte
	for _, m := range a.messages {
		paragraphs = append(paragraphs, Trim(m.Text))
	}
	return string(bytes.Join(paragraphs, []byte("\n\n")))
}

// completeResult handles a result that holds none of the last message, or only the end of it. It
// sets s.fullResult, so that the result's Original line holds the whole message.
func (s *stream) completeResult(r *openRun, result []byte) {
	last := r.text.all[min(r.text.last, len(r.text.all)):]
	isTruncated := result == nil || len(result) > 0 && bytes.HasSuffix(last, result)
	if isTruncated && len(bytes.TrimSpace(last)) > len(result) && !s.omit.Has(wire.OmitLines) {
		s.fullResult = bytes.Clone(last)
	}
}

// withResult returns a copy of a JSON line whose "result" member is text.
func withResult(line, text []byte) []byte {
	object := []byte{'{'}
	for key, value := range new(rawjson.Tree).Parse(line).Members() {
		if string(key) != "result" {
			object = append(jsonwrite.AppendQuoted(object, key), ':')
			object = append(jsonwrite.AppendCompact(object, string(value.JSON())), ',')
		}
	}
	return append(jsonwrite.AppendString(append(object, `"result":`...), string(text)), '}')
}
