// Cstream shows what a coding agent said, did and spent. It reads the NDJSON stream of Cursor's CLI,
// Claude Code, Codex, pi or OpenCode from files or stdin, or starts the agent itself. The exit status
// says whether the run succeeded.
//
//	cstream run.ndjson                 # watch the run
//	cstream text --final run.ndjson    # print only the answer
//	cstream tools run.ndjson           # list the tool calls
//	cstream usage logs/                # show the tokens and cost of each run
//	cstream -q .result run.ndjson      # apply a jq query to the events
//	cstream -p 'Fix the failing test'  # start the agent
//
// Cstream can also print a run's changes as a patch, undo the changes, write a report, and stop a run
// that breaks your rules. Run "cstream --help" for all the commands and flags.
//
// To read the streams in a Go program, start with [github.com/cstream/cstream/dedup].
package main

import (
	"os"

	"github.com/cstream/cstream/cmd/internal/cli"
)

func main() { os.Exit(cli.Main()) }
