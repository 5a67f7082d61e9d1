// Package agent finds, starts, signals and reaps Cursor's CLI, or any other
// command that prints its stream.
package agent

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Command is what to start. No error of this package holds its arguments,
// which may include an API key.
type Command struct {
	Name    string
	Args    []string
	IsAgent bool // it is Cursor's CLI itself, and not such as ssh

	Prompt string   // for its stdin, if not empty
	Stdin  *os.File // otherwise; nil gives it none
}

var errNoAgent = errors.New("found no cursor-agent or agent on PATH or in ~/.local/bin; install Cursor's CLI, or name it with --agent")

// names are in order of preference, since another vendor installs an agent too.
var names = []string{"cursor-agent", "agent"}

// Find returns the path of Cursor's CLI.
func Find() (string, error) {
	candidates := slices.Clone(names)
	if home, err := os.UserHomeDir(); err == nil {
		for _, name := range names {
			candidates = append(candidates, filepath.Join(home, ".local", "bin", name))
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", errNoAgent
}

// WithFlags returns a Command for the agent, with flags after those that make
// it print the stream. Its Name and Prompt are left to the caller.
func WithFlags(flags []string) (Command, error) {
	if len(flags) > 0 && (!strings.HasPrefix(flags[0], "-") || strings.Trim(flags[0], "-") == "") {
		return Command{}, errors.New("with -p, the words after -- are the agent's flags, and the first is not a flag; the agent would take it for the prompt")
	}
	return Command{Args: append(streamFlags(nil), flags...), IsAgent: true}, checkFormat(flags)
}

// FromWords returns the Command that words spell out. If that is the agent, it
// gets the flags that it lacks for printing the stream.
func FromWords(words []string) (Command, error) {
	c := Command{Name: words[0], Args: words[1:]}
	if strings.HasPrefix(c.Name, "-") {
		return c, errors.New("the word after -- is a flag; give the agent its prompt with -p, or name a command")
	}
	name := filepath.Base(c.Name)
	if extension := strings.ToLower(filepath.Ext(name)); slices.Contains([]string{".exe", ".cmd", ".bat"}, extension) {
		name = strings.ToLower(name[:len(name)-len(extension)])
	}
	if c.IsAgent = slices.Contains(names, name); !c.IsAgent {
		return c, nil
	}
	c.Args = append(streamFlags(c.Args), c.Args...)
	return c, checkFormat(words[1:])
}

// streamFlags returns the flags for printing the stream that args lack.
func streamFlags(args []string) (flags []string) {
	args = beforeDashes(args)
	if !slices.Contains(args, "-p") && !slices.Contains(args, "--print") {
		flags = append(flags, "-p")
	}
	if len(formats(args)) == 0 {
		flags = append(flags, "--output-format", "stream-json")
	}
	if !slices.Contains(args, "--stream-partial-output") {
		flags = append(flags, "--stream-partial-output")
	}
	return flags
}

func checkFormat(args []string) error {
	if slices.ContainsFunc(formats(beforeDashes(args)), func(format string) bool { return format != "stream-json" }) {
		return errors.New("cstream needs the agent's --output-format to be stream-json; leave that flag out")
	}
	return nil
}

// formats returns the value of each --output-format.
func formats(args []string) (values []string) {
	for i, arg := range args {
		if value, ok := strings.CutPrefix(arg, "--output-format="); ok {
			values = append(values, value)
		} else if arg == "--output-format" {
			values = append(values, strings.Join(args[i+1:min(i+2, len(args))], ""))
		}
	}
	return values
}

func beforeDashes(args []string) []string {
	if i := slices.Index(args, "--"); i >= 0 {
		return args[:i]
	}
	return args
}
