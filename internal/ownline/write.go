// Package ownline writes and reads the lines that cstream adds to a stream. Logs hold
// them, so every later release must read what this one writes. docs/log.md has the format.
package ownline

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/emit"
)

// A line leaves out what is empty.
type line struct{ emit.Object }

func begin(subtype, session string) *line {
	l := new(line)
	l.Text("type", "record")
	l.Text("subtype", subtype)
	l.Text("source", "cstream")
	l.add("session_id", session)
	return l
}

func (l *line) add(name, value string) {
	if value != "" {
		l.Text(name, value)
	}
}

func (l *line) addFlag(name string, value bool) {
	if value {
		l.Literal(name, "true")
	}
}

// addBytes keeps any bytes exactly. Text stays text, so that it can be read and masked.
func (l *line) addBytes(name, value string) {
	if utf8.ValidString(value) && !strings.Contains(value, "\x00") {
		l.String(name, value)
	} else {
		l.String(name+"_base64", base64.StdEncoding.EncodeToString([]byte(value)))
	}
}

func (l *line) end() []byte { return append(l.End(), '\n') }

// Start returns the line that follows a run's first event.
func Start(session, agent string, r *wire.Record) []byte {
	l := begin("start", session)
	l.Time("time", r.StartedAt)
	l.add("process", r.Process)
	l.add("agent", agent)
	l.add("prompt", r.Prompt)
	l.add("cwd", r.Cwd)
	l.add("model", r.Model)
	l.add("repo", r.Repo)
	l.add("branch", r.Branch)
	l.add("commit", r.Commit)
	l.add("fork_of", r.ForkOf)
	l.addFlag("watches_tree", r.WatchesTree)
	return l.end()
}

// Resume returns the line that says whose the next lines are.
func Resume(session string) []byte { return begin("resume", session).end() }

// Error returns the line of a run that has no result.
func Error(session string, status int, message string) []byte {
	var l line
	l.Text("type", "error")
	l.Text("source", "cstream")
	l.add("session_id", session)
	l.Int("exit_status", int64(status), true)
	l.Text("message", message)
	return l.end()
}

// File returns the line of a file that changed. A mode is empty where there was no file.
func File(session string, f *wire.FileChange) []byte {
	l := begin("file", session)
	l.addBytes("path", f.Path)
	l.add("before_mode", f.BeforeMode)
	l.add("after_mode", f.AfterMode)
	l.add("lacks", f.Lacks)
	if f.Before.Known {
		l.addBytes("before", f.Before.Value)
	}
	if f.After.Known {
		l.addBytes("after", f.After.Value)
	}
	return l.end()
}

// End returns a run's last line.
func End(session string, r *wire.Record) []byte {
	l := begin("end", session)
	l.Time("time", r.EndedAt)
	l.Int("exit_status", r.ExitStatus.Value, r.ExitStatus.Known)
	l.add("stopped", r.Stopped)
	l.addFlag("lingered", r.Lingered)
	l.Int("files", r.Files.Value, r.Files.Known)
	if r.Unwatched != nil {
		l.List("unwatched", r.Unwatched)
	}
	l.add("unrecorded", r.Unrecorded)
	l.addFlag("look_failed", r.LookFailed)
	return l.end()
}
