package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/cmd/internal/agent"
	"github.com/cstream/cstream/cmd/internal/console"
)

// A source is where the stream comes from: files, or else a command.
type source struct {
	files   []file
	command agent.Command
	// leavesStdin is set if nothing will read stdin, though it is no terminal.
	leavesStdin bool
}

func (src source) isCommand() bool { return src.command.Name != "" }

// size returns the bytes in all the files, or 0 if that cannot be known.
func (src source) size() (total int64) {
	for _, f := range src.files {
		if f.err == nil && !f.isRegular() {
			return 0
		}
		total += f.size()
	}
	return total
}

// isSmall reports whether reading will take less time than starting did.
func (src source) isSmall() bool {
	size := src.size()
	return 0 < size && size < 256<<10
}

// name returns what messages call an input.
func (src source) name(input string) string {
	switch {
	case src.command.IsAgent:
		return "agent"
	case src.isCommand():
		return "command"
	case input == "-":
		return "stdin"
	}
	return input
}

func chooseSource(cmd *cobra.Command, f *flags, args []string) (source, error) {
	names, words := args, []string(nil)
	dash := cmd.ArgsLenAtDash()
	if dash >= 0 {
		names, words = args[:dash], args[dash:]
	}
	if err := mistypedCommand(cmd, names); err != nil {
		return source{}, err
	}
	switch {
	case f.prompts != nil && len(names) > 0:
		return source{}, errors.New("-p starts the agent, and does not go with a FILE; put the whole prompt in quotes, and the agent's flags after --")
	case f.prompts != nil:
		return promptSource(f, words)
	case dash >= 0 && len(names) > 0:
		return source{}, errors.New("give either files or a command after --, not both")
	case dash >= 0 && (len(words) == 0 || words[0] == ""):
		return source{}, errors.New("no command follows --")
	case dash >= 0:
		command, err := agent.FromWords(words)
		// The agent runs in the background, where reading a terminal would stop it.
		if !command.IsAgent || !console.IsTerminal(os.Stdin) {
			command.Stdin = os.Stdin
		}
		return source{command: command}, err
	case f.graceGiven:
		return source{}, errors.New("--grace goes with -p or with a command after --")
	case len(names) == 0:
		names = []string{"-"}
	}
	return source{files: listFiles(names)}, nil
}

// mistypedCommand catches a first word that names no file and is nearly a subcommand.
func mistypedCommand(cmd *cobra.Command, names []string) error {
	if len(names) == 0 || names[0] == "" || names[0] == "-" {
		return nil
	}
	if _, err := os.Lstat(names[0]); err != nil {
		if near := cmd.SuggestionsFor(names[0]); len(near) > 0 {
			return fmt.Errorf("%q is neither a file nor a command; did you mean %s?", names[0], strings.Join(near, " or "))
		}
	}
	return nil
}
