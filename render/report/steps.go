package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"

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

	contents func() []block // parses them on first use, since they may be large
	source   *dedup.Call
	depth    int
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
	jsonBlock    = "json"
)

// maxSubagentDepth is how deeply calls are nested. A deeper call starts a new tree.
const maxSubagentDepth = 8

func (r *run) addSteps(steps []dedup.Step) {
	byID := map[string]*call{} // only earlier calls, so that parents form no cycle
	lastPass := map[string]int{}
	for _, s := range steps {
		if s.Call == nil {
			r.Steps = append(r.Steps, step{Message: s.Message, Thought: s.Thought, Note: s.Note})
			continue
		}
		c := newCall(s.Call, r.Number)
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

func newCall(c *dedup.Call, runNumber int) *call {
	return &call{
		Run: runNumber, Number: c.Number,
		Tool: cmp.Or(shortLine(strings.TrimSpace(c.Tool)), "tool"), Target: inOneLine(c.Target),
		Problem: problem(c.Status), Remark: shortLine(c.Error),
		Time:     display.Elapsed(c.Duration.Get()),
		contents: sync.OnceValue(func() []block { return contents(c) }),
		source:   c,
	}
}

// inOneLine returns a command as one short line, with ↵ for each line break.
func inOneLine(text string) string {
	return shortLine(strings.ReplaceAll(strings.TrimSpace(text), "\n", " ↵ "))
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

// contents returns a call's diff, output or to-do list. For a call that has none of them, it
// returns the agent's own JSON.
func contents(c *dedup.Call) []block {
	if change := c.FileChange(); change.HasContent() {
		return nonEmpty(block{diffBlock, change.Diff().Text()})
	}
	var parsed wire.Contents
	if c.Change == "" { // otherwise FileChange has already parsed the contents, and found no diff
		parsed = c.Contents()
	}
	output := block{outputBlock, parsed.Output.Value + todoList(parsed.Todos)}
	switch {
	case c.Command != "" && c.Command != inOneLine(c.Target):
		return nonEmpty(block{commandBlock, c.Command}, output)
	case c.Command != "" || len(parsed.Todos) > 0:
		return nonEmpty(output)
	}
	args, result := c.Args(), c.Result()
	if !parsed.Output.Known {
		output = readable(result)
	}
	if c.Tool == wire.TaskTool && promptOf(c) != "" {
		return nonEmpty(output)
	}
	return nonEmpty(readable(args), output)
}

func nonEmpty(blocks ...block) []block {
	return slices.DeleteFunc(blocks, func(b block) bool { return strings.TrimSpace(b.Text) == "" })
}

func todoList(todos []wire.Todo) string {
	var b strings.Builder
	for _, todo := range todos {
		box := "[ ] "
		if todo.Done {
			box = "[x] "
		}
		b.WriteString(box + todo.Text + "\n")
	}
	return b.String()
}

// readable returns a JSON string as its text, and other JSON indented.
func readable(value []byte) block {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return block{outputBlock, text}
	}
	// Deeply nested JSON is not indented, since its size would grow with the square of the depth.
	depth, deepest := 0, 0
	for _, b := range value {
		switch b {
		case '{', '[':
			depth++
		case '}', ']':
			depth = max(0, depth-1)
		}
		deepest = max(deepest, depth)
	}
	var b bytes.Buffer
	if deepest > 40 || json.Indent(&b, value, "", "  ") != nil {
		return block{jsonBlock, string(value)}
	}
	return block{jsonBlock, b.String()}
}
