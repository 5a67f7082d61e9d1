// Cstream reads the NDJSON stream of Cursor's headless CLI, Claude Code or Codex.
// It gives the run's text, tool calls, usage, patch or report, or the output of a
// jq query, and can stop a run that goes wrong.
package main

import (
	"os"

	"github.com/cstream/cstream/cmd/internal/cli"
)

func main() { os.Exit(cli.Main()) }
