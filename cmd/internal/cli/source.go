package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/cmd/internal/console"
	"github.com/cstream/cstream/decode/agent"
)

// A source is where the stream comes from: either files or a child process.
type source struct {
	files []string
	child *agent.Config
	// ignoresStdin is set if stdin is a pipe or a file that nothing will read.
	ignoresStdin bool
}

func chooseSource(cmd *cobra.Command, env *Env, f *flags, args []string) (source, error) {
	names, words := args, []string(nil)
	dash := cmd.ArgsLenAtDash()
	if dash >= 0 {
		names, words = args[:dash], args[dash:]
	}
	if err := cmp.Or(mistypedCommand(cmd, names), f.misplacedQuery(names)); err != nil {
		return source{}, err
	}
	switch {
	case f.prompts != nil && len(names) > 0:
		return source{}, errors.New("-p starts the agent, so it cannot be used with a FILE; put the whole prompt in quotes, and the agent's flags after --")
	case f.prompts != nil:
		return promptSource(env, f, words)
	case dash >= 0 && len(names) > 0:
		return source{}, errors.New("give either files or a command after --, not both")
	case dash >= 0:
		return commandSource(env, f, words)
	case f.given("grace"):
		return source{}, errors.New("--grace needs -p or a command after --")
	case f.tree != "":
		return source{}, errors.New("--tree needs -p or a command after --, since cstream must take a snapshot before the run begins")
	case f.checks != nil:
		return source{}, errors.New("--check needs -p or a command after --, since it tests the work of a run that cstream starts")
	case len(names) == 0:
		names = []string{"-"}
	}
	return source{files: names}, nil
}

func childConfig(env *Env, f *flags, program string, args []string) *agent.Config {
	c := &agent.Config{Program: program, Args: args, Env: env.Environ, IdleTimeout: f.idleTimeout}
	c.Adopt = env.Notify != nil // only if cstream owns the process, and not when a test calls Run
	if f.given("grace") {
		c.Grace = max(f.grace, time.Nanosecond) // 0 would mean the default
	}
	return c
}

func promptSource(env *Env, f *flags, agentFlags []string) (source, error) {
	c := childConfig(env, f, cmp.Or(f.agent, env.getenv("CSTREAM_AGENT")), agentFlags)
	var err error
	c.Prompt, err = readPrompt(f.prompts, env.Stdin)
	if err != nil {
		return source{}, err
	}
	_, err = c.FullArgs()
	return source{child: c, ignoresStdin: !slices.Contains(f.prompts, "-") && !console.IsTerminal(env.stdinFile())}, err
}

func commandSource(env *Env, f *flags, words []string) (source, error) {
	switch {
	case len(words) == 0 || words[0] == "":
		return source{}, errors.New("no command follows --")
	case strings.HasPrefix(words[0], "-"):
		return source{}, errors.New("the word after -- is a flag; give the agent its prompt with -p, or name a command")
	}
	c := childConfig(env, f, words[0], words[1:])
	// An agent runs in a background process group, so reading from a terminal would suspend it.
	if c.Agent() == nil || !console.IsTerminal(env.stdinFile()) {
		c.Stdin = env.stdinFile()
	}
	_, err := c.FullArgs()
	return source{child: c}, err
}

// mistypedCommand returns an error if the first argument is not a file and resembles a subcommand.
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
