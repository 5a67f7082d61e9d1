// Package agent starts a coding agent, or any command that prints one's stream,
// and sees to it that it ends.
//
// No error of this package repeats an argument, which may hold a key.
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
)

// DefaultGrace is how long an agent may stay alive after its result.
const DefaultGrace = 10 * time.Second

// A Config says what to start.
type Config struct {
	// Prompt goes to the agent's stdin. Without one, Program may be any command.
	Prompt string
	// Program is a name or a path; the default is Cursor's CLI. One that is named
	// as an agent is, such as claude or codex, gets the flags that Args lack for
	// printing its stream. With a Prompt, any other is taken for Cursor's CLI.
	Program string
	Args    []string

	Dir    string    // the default is this process's
	Env    []string  // likewise, if nil
	Stdin  *os.File  // if there is no Prompt; nil gives it none
	Stderr io.Writer // nil keeps only its last lines, for an ExitError
	// Log, if set, gets the stream as it is read, unzipped, and a line for each run that
	// has no result. Its errors are ignored, so that they never cut a run short.
	Log io.Writer
	// Record, if set, adds to the stream and the Log what cstream knows of each run: its
	// prompt, its commit, how the process ended, and what changed on disk.
	Record *Record
	// Redact, if set, masks the end of the process's stderr before that goes into a line.
	Redact func(string) string

	// Grace is how long it may stay alive after its result. If that is 0, an agent
	// gets DefaultGrace, and another command is waited for, since it may hold more runs.
	Grace time.Duration
	// IdleTimeout, unless 0, stops it with decode.ErrIdle after that much silence.
	IdleTimeout time.Duration
	// Adopt makes this process, on Linux, the parent of all that the program orphans, so that
	// the end of the context stops its daemons too. Start no other program meanwhile.
	Adopt bool
}

// A Record says what to record. The zero value watches the git work tree around the run's
// folder, or else that folder.
type Record struct {
	Tree   string        // stands for the run's folder, as for an agent in a container
	NoTree bool          // do not look at the disk
	Skip   []fs.FileInfo // the caller's own files, whose changes are left out
}

// Agent returns the agent that c starts, or nil if it is another command.
func (c *Config) Agent() *wire.Agent { return c.entry().Agent }

// entry returns the zero Entry for a command that is no agent.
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

// settings returns what an agent's arguments say of its run.
func (c *Config) settings() dialect.Settings {
	if d := c.entry().Dialect; d != nil {
		return d.Settings(c.Args)
	}
	return dialect.Settings{}
}

// FullArgs returns Args with the flags that the agent lacks, or the reason why
// Start would refuse them.
func (c *Config) FullArgs() ([]string, error) {
	if d := c.entry().Dialect; d != nil {
		return d.Args(c.Args, c.Prompt != "")
	}
	return c.Args, nil
}

// A StartError means that the program could not be found or run.
type StartError struct {
	Program string
	Err     error // exec.ErrNotFound or fs.ErrNotExist if it is not there
}

func (e *StartError) Error() string {
	name := e.Program
	// A whole command line in quotes, or NAME=VALUE before one, may hold a key.
	if i := strings.IndexAny(name, " \t\n="); i >= 0 {
		name = name[:i+1] + "…"
	}
	return fmt.Sprintf("cannot start %s: %v", name, e.Err)
}

func (e *StartError) Unwrap() error { return e.Err }

// find returns the program's path. An agent is also looked for where it installs itself.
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

// inDir returns a path as it is meant in the child's folder.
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
