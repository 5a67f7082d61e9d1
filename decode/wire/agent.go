package wire

import "time"

// An Agent is a program whose stream cstream reads. decode.Agents lists them.
type Agent struct {
	Name  string // the short name used in records, such as "cursor"
	Title string // the name used in messages for people

	Programs       []string // the names of its executable, the preferred name first
	InstallFolders []string // where it installs itself, with $HOME or $LOCALAPPDATA to expand
	SchemaFlag     string   // the flag that takes a JSON Schema for the answer; empty if there is none
	SetupHint      string   // advice to show if the agent prints nothing

	// ResultHasAllText is set if the text of the agent's result is all the run's messages joined. The
	// run's answer is then the messages since the last tool call. If ResultHasAllText is not set, both
	// the result and the answer are the last message.
	ResultHasAllText bool
	OneAtATime       bool // its lines name no session, so a run ends where the next begins
	HasRunIdentity   bool // a truncated log can be matched to a complete log of the same run
	StatesPrompt     bool // its second line has the prompt
	NamesNoFolder    bool // its Init has no Cwd
	NamesNoModel     bool // its runs are priced under Name, unless cstream recorded a model that has a price
	ReportsCost      bool // its stream says what the run cost
	TimesItsCalls    bool // every version of it says when each call began and ended
	ShowsCallsLate   bool // a call appears only once it has ended
	HidesRefusals    bool // many denied calls do not appear in its stream

	Format Format // nil only for the agent of a run that printed nothing
}

// A Format lets the stages after the decoder read and write lines in one agent's format.
type Format interface {
	// Inspect parses the large parts of a call from the JSON that the decoder kept.
	Inspect(Evidence) Contents
	// RenameTool returns cstream's name for a tool, given the agent's own name in any letter
	// case. It returns "" if cstream has no other name for the tool.
	RenameTool(name string) string
	// AppendSpeech appends a message, or a piece of a thought, as a line in the agent's format. It is
	// used for text that arrived only in Partial lines, which the deduplicated stream leaves out. It
	// appends nothing if the agent's format has no such line.
	AppendSpeech(dst []byte, s Speech) []byte
	// WithoutThinking removes the thoughts from a line whose event has HasThinking set. It
	// returns nil if nothing else is in the line.
	WithoutThinking(line []byte) []byte
}

// Evidence is the data that is kept about a call so that Format.Inspect can parse it later.
type Evidence struct {
	ID, Tool     string
	Prior        Maybe[string] // the content of the call's file, as the run's earlier calls left it
	Args, Result []byte        // JSON; Result is the call's Outcome.Evidence if that was set
}

// Speech is a message or a piece of a thought, for Format.AppendSpeech to write as a line of the stream.
type Speech struct {
	SessionID string
	Text      []byte
	IsThought bool
	Time      time.Time
	MessageID []byte
}
