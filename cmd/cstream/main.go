// Cstream reads the NDJSON stream of Cursor's headless CLI, and gives its text,
// its tool calls, its usage, or the output of a jq query.
package main

import (
	"os"

	"github.com/cstream/cstream/cmd/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
