package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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

func promptSource(f *flags, agentFlags []string) (source, error) {
	command, err := agent.WithFlags(agentFlags)
	if err != nil {
		return source{}, err
	}
	if command.Name = cmp.Or(f.agent, os.Getenv("CSTREAM_AGENT")); command.Name == "" {
		command.Name, err = agent.Find()
	}
	var promptErr error
	if command.Prompt, promptErr = readPrompt(f.prompts); promptErr != nil {
		return source{}, promptErr
	}
	if err != nil {
		return source{}, &exitError{statusNotFound, err}
	}
	return source{command: command, leavesStdin: !slices.Contains(f.prompts, "-") && !console.IsTerminal(os.Stdin)}, nil
}

// readPrompt joins the parts of a prompt. An empty part is most likely an unset
// variable or a command that failed, and what is left of the prompt may do harm.
func readPrompt(parts []string) (string, error) {
	parts = slices.Clone(parts)
	for i, part := range parts {
		problem := "the prompt of -p is empty"
		if part == "-" {
			if slices.Contains(parts[i+1:], "-") {
				return "", errors.New("-p - can read stdin only once")
			}
			text, err := io.ReadAll(transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop)))
			if err != nil {
				return "", fmt.Errorf("cannot read the prompt: %w", err)
			}
			parts[i], problem = string(text), "the prompt of -p - is empty: there was nothing on stdin"
		}
		if strings.TrimSpace(parts[i]) == "" {
			return "", errors.New(problem)
		}
	}
	return strings.Join(parts, "\n\n"), nil
}
