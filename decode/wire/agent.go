package wire

// An Agent is a program whose stream is read, with what sets that stream apart.
type Agent struct {
	Name  string // as records give it, such as "cursor"
	Title string // as people call it

	// ResultHasAllText is set if a result joins every message of its run, and the
	// answer is those since the last call. Otherwise both are the last message.
	ResultHasAllText bool
	OneAtATime       bool // its lines name no session, so a run ends where the next begins
	HasRunIdentity   bool // a cut log can be matched to its whole copy
	StatesPrompt     bool // its second line has it
	NamesNoFolder    bool // its Init has no Cwd
	NamesNoModel     bool // its prices are looked up under Name, if not under a recorded model
	HidesRefusals    bool // many refused calls leave no event
}
