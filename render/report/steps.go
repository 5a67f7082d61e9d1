package report

import (
	"cmp"
	"strings"
	"sync"
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/rawjson"
)

// A step is one entry of a transcript. Only one of its fields is set.
type step struct {
	Message, Thought, Note string
	Call                   *call
}

// A call is a tool call as it is shown. Its strings are printable and short.
type call struct {
	Run, Number  int
	Tool, Target string
	Problem      string // empty if it went well
	Remark       string // why it failed, and whether it passed later
	Time         string
	Children     []*call // the calls of the subagent that it started
	Like         []*call // if set, this is not a real call but a group of consecutive similar calls

	contents func() []block // parses them on first use, since they may be large
	source   *dedup.Call
	depth    int
	took     wire.Maybe[time.Duration] // a call that never ended lasts to the end of its run
}

// The problems that a call can have.
const (
	failed         = "failed"
	denied         = "denied"
	unfinished     = "unfinished"
	leftRunning    = "left running"
	unknownOutcome = "with unknown outcome"
)

// A block is text that is shown as it is. Kind is also its language in Markdown.
type block struct{ Kind, Text string }

const (
	commandBlock = "sh"
	outputBlock  = "text"
	diffBlock    = "diff"
	messageBlock = "markdown" // rendered as Markdown, like a message
)

// maxSubagentDepth is how deeply calls are nested. A deeper call starts a new tree.
const maxSubagentDepth = 8

func (r *run) addSteps(steps []dedup.Step) {
	byID := map[string]*call{} // only earlier calls, so that parents form no cycle
	lastPass := map[string]int{}
	for _, s := range steps {
		if s.Call == nil && s.Message+s.Thought+s.Note == "" {
			continue
		}
		if s.Call == nil {
			r.Steps = append(r.Steps, step{Message: s.Message, Thought: s.Thought, Note: s.Note})
			continue
		}
		c := r.newCall(s.Call)
		r.Calls = append(r.Calls, c)
		parent := byID[s.Call.ParentID]
		if s.Call.ParentID != "" && parent != nil && parent.depth < maxSubagentDepth {
			c.depth = parent.depth + 1
			parent.Children = append(parent.Children, c)
		} else {
			r.Steps = append(r.Steps, step{Call: c})
		}
		byID[s.Call.ID] = c
		if c.Problem != "" {
			r.Problems = append(r.Problems, c)
		} else if s.Call.Command != "" {
			lastPass[s.Call.Command] = c.Number
		}
	}
	for _, c := range r.Problems {
		if lastPass[c.source.Command] > c.Number {
			c.Remark = joinWithDots(c.Remark, "passed later")
		}
	}
}

func (r *run) newCall(c *dedup.Call) *call {
	took := c.Duration
	if c.Status == dedup.CallUnfinished && !took.Known && !c.StartedAt.IsZero() {
		took = wire.Known(max(0, r.priced.LastAt.Sub(c.StartedAt)))
	}
	return &call{
		Run: r.Number, Number: c.Number,
		Tool: cmp.Or(shortLine(strings.TrimSpace(c.Tool)), "tool"), Target: inOneLine(c.Target),
		Problem: problem(c.Status), Remark: shortLine(c.Error), Time: display.Elapsed(took.Get()),
		contents: sync.OnceValue(func() []block { return contents(c) }),
		source:   c, took: took,
	}
}

// inOneLine returns a command as one short line, with ↵ for each line break. A long command is cut in
// the middle, since similar commands often differ only at the end.
func inOneLine(text string) string {
	const head, tail = 150, 80 // bytes
	if text = strings.TrimSpace(text); len(text) > head+tail {
		text = display.Head(text, head) + " … " + text[len(display.Head(text, len(text)-tail)):]
	}
	return display.OneLine(strings.ReplaceAll(text, "\n", " ↵ "))
}

func problem(status wire.Status) string {
	switch status {
	case dedup.CallOK:
		return ""
	case dedup.CallFailed:
		return failed
	case dedup.CallDenied:
		return denied
	case dedup.CallUnfinished:
		return unfinished
	case dedup.CallBackground:
		return leftRunning
	}
	return unknownOutcome
}

// Blocks returns the contents that are shown when the call is unfolded.
func (c *call) Blocks() []block { return c.contents() }

// Asked returns the prompt if the call started a subagent, and otherwise "". The Blocks of such a
// call are the subagent's answer.
func (c *call) Asked() string {
	if c.source.Tool != wire.TaskTool {
		return ""
	}
	return promptOf(c.source)
}

func promptOf(c *dedup.Call) string { return new(rawjson.Tree).Parse(c.Args()).Get("prompt").String() }
