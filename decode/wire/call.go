package wire

import "time"

// The tools that cstream treats specially. They have these names for every agent.
const (
	ShellTool  = "shell"
	ReadTool   = "read"
	EditTool   = "edit"
	DeleteTool = "delete"
	TaskTool   = "task"
	TodoTool   = "updateTodos"
)

// Status says how a tool call ended.
type Status string

// The ways in which a call ends.
const (
	OK         Status = "ok"
	Failed     Status = "failed"
	Denied     Status = "denied"
	Background Status = "background" // the command or subagent is still running
	Unfinished Status = "unfinished" // its run ended first
	Unknown    Status = "unknown"    // it completed, but cstream does not recognise the outcome
)

// Change is what a call did to its file. It is empty if the call changed nothing.
type Change string

// The changes to a file.
const (
	Created  Change = "created"
	Modified Change = "modified"
	Deleted  Change = "deleted"
	Written  Change = "written" // created or modified; the stream does not say which
)

// A Call is what one event says about a tool call. The start event and the completion event
// each fill in some of the fields; package dedup puts them together.
type Call struct {
	ID       []byte
	Part     []byte // distinguishes calls that share an ID, as when there is one call for each file
	ParentID []byte // if a subagent made this call, the call that started the subagent
	Whole    bool   // this single event both starts and completes the call
	Tool     []byte

	StartedAt, EndedAt time.Time // by the tool's own clock, if it has one

	Args          []byte // JSON
	Path, Command []byte
	Target        []byte   // what the call is about, if it has neither a Path nor a Command
	Paths         [][]byte // the files that the call is about, in place of a Target
	PathIsUnsure  bool     // Path is relative to a folder that is not known
	MovesTo       []byte   // if set, the call moved the run to this folder
	Subcalls      int64    // the count in a CallsCounted event
	Planning      bool     // the call's tool creates a plan
	Plan          []byte
	// Task names the work that the call sent to the background. WaitsFor names the background
	// work that the call waits for.
	Task, WaitsFor []byte
	IsNews         bool // not a real call, but a notification that the work named by WaitsFor has ended

	Outcome
}

// An Outcome is how a call ended. In a call's start event, Change and LinesAdded may say what
// the call will do if it succeeds.
type Outcome struct {
	Status  Status
	Pending bool   // a CallSettled may yet change the Status
	Word    []byte // the agent's own name for the outcome, such as "success"
	Reason  []byte // why it failed or was denied; never a command's output

	ExitCode Maybe[int64]
	Signal   []byte
	Took     Maybe[time.Duration] // the duration that the tool itself reports

	Change                   Change
	Unchanged                bool // the call did not change its file, even if its start event said that it would
	LinesAdded, LinesRemoved Maybe[int64]

	Result []byte // JSON
	// Evidence, if set, is the JSON from which the call's Contents are read, instead of Result.
	Evidence []byte
}

// Contents are the large parts of a call, which are parsed only on request.
type Contents struct {
	Output        Maybe[string] // a command's output, the result of a read or a search, or a subagent's answer
	Before, After Maybe[string] // the content of the file that the call changed
	Todos         []Todo
}

// A Todo is one item of an agent's to-do list.
type Todo struct {
	Text         string
	Done, Active bool
}

// OnlyLooks reports whether a tool only reads, searches or lists files.
func OnlyLooks(tool string) bool {
	return tool == ReadTool || tool == "grep" || tool == "glob" || tool == "ls"
}
