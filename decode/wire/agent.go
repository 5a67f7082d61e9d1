package wire

import "time"

// An Agent is a program whose stream cstream reads. decode.Agents lists them.
type Agent struct {
	Name  string // as records give it, such as "cursor"
	Title string // as people call it

	Programs       []string // the names of its executable, the preferred name first
	InstallFolders []string // where it installs itself, with $HOME or $LOCALAPPDATA to expand
	SchemaFlag     string   // if set, its flag that takes the JSON Schema of the answer
	SetupHint      string   // what to check if it prints nothing

	// ResultHasAllText is set if its result joins every message of the run, and the answer is
	// the messages since the last call. Otherwise both are the last message.
	ResultHasAllText bool
	OneAtATime       bool // its lines name no session, so a run ends where the next begins
	HasRunIdentity   bool // a truncated log can be matched to its whole copy
	StatesPrompt     bool // its second line has the prompt
	NamesNoFolder    bool // its Init has no Cwd
	NamesNoModel     bool // its prices are looked up under Name, if not under a recorded model
	HidesRefusals    bool // many refused calls leave no event

	Format Format // nil only for the agent of a run that printed nothing
}

// A Format is what later stages need to know of one agent's lines.
type Format interface {
	// Inspect reads the large parts of a call, from what the decoder kept of it.
	Inspect(Evidence) Contents
	// RenameTool returns cstream's name for a tool, given the agent's own name. It returns
	// "" if cstream has no other name for it.
	RenameTool(name string) string
	// AppendSpeech writes a message or a piece of a thought as a line of the agent's own, for
	// text that came only in Partial lines. It adds nothing if the agent has no such line.
	AppendSpeech(dst []byte, s Speech) []byte
	// WithoutThinking returns what is left of a line that HasThinking, or nil if nothing is.
	WithoutThinking(line []byte) []byte
}

// Evidence is what is kept of a call for Format.Inspect.
type Evidence struct {
	ID, Tool     string
	Prior        Maybe[string] // the call's file, as the run's earlier calls left it
	Args, Result []byte        // JSON; Result is the call's Evidence, if it had any
}

// Speech is some text of a run, to be written as a line of its stream.
type Speech struct {
	SessionID string
	Text      []byte
	IsThought bool
	Time      time.Time
	MessageID []byte
}
