// Package agent starts a coding agent and lets you read its stream while it runs. It supports Cursor's CLI,
// Claude Code, Codex, pi and OpenCode, and any other command that prints the stream of one of these agents.
//
// Call [Start] with a [Config], pass [Process.Decoder] to dedup.Events, and then call [Process.Wait].
// The package makes sure that the process ends: it stops the process when the context ends, or when an
// agent stays alive too long after its result. To record the run's prompt, commit and changes on disk
// as well, set Config.Record.
//
// Errors from this package never include an argument, since an argument may hold an API key.
package agent

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cstream/cstream/decode/internal/agents"
	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/argv"
)

// DefaultGrace is how long an agent may stay alive after its result.
const DefaultGrace = 10 * time.Second

// A Config says what to start.
type Config struct {
	// Prompt is written to the agent's stdin. If Prompt is empty, Program may be any command.
	Prompt string
	// Program is a name or a path; the default is Cursor's CLI. If it has the name of an agent,
	// such as claude or codex, the flags for printing the stream are added where Args lacks them.
	// If Prompt is set, a program of any other name is assumed to be Cursor's CLI.
	Program string
	Args    []string

	Dir    string    // the default is this process's working directory
	Env    []string  // nil means this process's environment
	Stdin  *os.File  // used if there is no Prompt; nil means no input
	Stderr io.Writer // if nil, only the last lines are kept, for an ExitError
	// Log, if set, receives the decompressed stream as it is read, and an extra line for each run
	// that has no result. Write errors are ignored, so that they never cut a run short.
	Log io.Writer
	// Record, if set, adds to the stream and the Log what cstream knows of each run: its
	// prompt, its commit, how the process ended, and what changed on disk.
	Record *Record
	// Redact, if set, masks secrets in the last lines of stderr before they are added to the stream
	// or the Log.
	Redact func(string) string

	// Grace is how long the process may stay alive after its result. If Grace is 0, an agent gets
	// DefaultGrace, and a command that is not an agent gets no limit, since it may print more runs.
	Grace time.Duration
	// IdleTimeout, unless 0, stops the process with decode.ErrIdle once it has been silent for that
	// long.
	IdleTimeout time.Duration
	// Adopt, on Linux, makes this process the parent of the program's orphaned descendants. When the
	// context ends, the program's daemons are then stopped too. Do not start any other program while
	// the Process runs, since it would be mistaken for an orphan.
	Adopt bool
}

// A Record says what to record. The zero value takes a snapshot of the git work tree around the
// run's folder. Outside git, the snapshot is of the run's folder itself.
type Record struct {
	Tree   string        // the run's folder on this machine, if the agent sees another path, as in a container
	NoTree bool          // take no snapshot of the disk
	Skip   []fs.FileInfo // the caller's own files, whose changes are left out
	// VerdictFollows promises that the caller will call LogVerdict. A reader of the Log then waits for
	// the verdict, and reports a problem if the verdict is missing.
	VerdictFollows bool
	// EntersIgnored, if set, is called for each folder that git ignores. If it returns true, the
	// record lists the files that change inside that folder. dir is the run's folder, and folder is
	// the path from dir to the ignored folder.
	EntersIgnored func(dir, folder string) bool
}

// Agent returns the agent that c starts, or nil if it is another command.
func (c *Config) Agent() *wire.Agent { return c.entry().Agent }

// entry returns the agent that c starts, or the zero Entry if the command is not an agent.
func (c *Config) entry() agents.Entry {
	name := filepath.Base(c.Program)
	if extension := strings.ToLower(filepath.Ext(name)); slices.Contains([]string{".exe", ".cmd", ".bat"}, extension) {
		name = strings.ToLower(name[:len(name)-len(extension)])
	}
	for _, entry := range agents.All {
		if slices.Contains(entry.Programs, name) || c.Prompt != "" && c.Program == entry.Name {
			return entry
		}
	}
	if c.Prompt != "" || c.Program == "" {
		return agents.All[0]
	}
	return agents.Entry{}
}

// settings returns the run's settings, as given in the agent's arguments.
func (c *Config) settings() dialect.Settings {
	if d := c.entry().Dialect; d != nil {
		return d.Settings(c.Args)
	}
	return dialect.Settings{}
}

// FullArgs returns Args plus the flags that the agent needs in order to print its stream. It returns
// an error if Start would refuse the arguments.
func (c *Config) FullArgs() ([]string, error) {
	if d := c.entry().Dialect; d != nil {
		return d.Args(c.Args, c.Prompt != "")
	}
	return c.Args, nil
}

// A StartError means that the program could not be found or run.
type StartError struct {
	Program string
	Err     error // exec.ErrNotFound or fs.ErrNotExist if the program was not found
}

func (e *StartError) Error() string {
	name := e.Program
	// Program may be a whole command line in quotes, or begin with NAME=VALUE. Either may hold an
	// API key, so only the first word is shown.
	if i := strings.IndexAny(name, " \t\n="); i >= 0 {
		name = name[:i+1] + "…"
	}
	return fmt.Sprintf("cannot start %s: %v", name, e.Err)
}

func (e *StartError) Unwrap() error { return e.Err }

// find returns the program's path. For an agent, it searches the agent's InstallFolders as well as PATH.
func (c *Config) find() (string, error) {
	if strings.ContainsAny(c.Program, `/`+string(filepath.Separator)) {
		return exec.LookPath(c.inDir(c.Program))
	}
	names, agent := []string{c.Program}, c.Agent()
	if agent != nil && (c.Program == "" || c.Program == agent.Name) {
		names = agent.Programs
	}
	candidates := slices.Clone(names)
	if agent != nil {
		for _, folder := range installFolders(agent) {
			for _, name := range names {
				candidates = append(candidates, filepath.Join(folder, name))
			}
		}
	}
	var first error
	for _, candidate := range candidates {
		path, err := exec.LookPath(candidate)
		if err == nil {
			return path, nil
		}
		first = cmp.Or(first, err)
	}
	return "", first
}

// getenv returns a variable of the child's environment.
func (c *Config) getenv(name string) string {
	if c.Env == nil {
		return os.Getenv(name)
	}
	return argv.Getenv(c.Env, name)
}

// inDir makes a path absolute, taking it as relative to the child's folder.
func (c *Config) inDir(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	absolute, err := filepath.Abs(filepath.Join(c.Dir, path))
	if err != nil {
		return path
	}
	return absolute
}

func installFolders(agent *wire.Agent) (folders []string) {
	for _, folder := range agent.InstallFolders {
		known := true
		folder = os.Expand(folder, func(name string) string {
			value := os.Getenv(name)
			if name == "HOME" {
				value, _ = os.UserHomeDir() // it is empty after an error
			}
			known = known && value != ""
			return value
		})
		if known {
			folders = append(folders, folder)
		}
	}
	return folders
}
