package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cstream/cstream/cmd/internal/agent"
	"github.com/cstream/cstream/cmd/internal/console"
)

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
