// Package journal writes and reads the lines that cstream adds to an agent's stream. These lines
// are saved in logs, so every later release must be able to read what this release writes.
// docs/log.md describes the format.
package journal

import (
	"encoding/base64"
	"encoding/hex"
	"hash/crc32"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/jsonwrite"
)

// format is the version of the log format that this package writes.
const format = 4

// A line is a JSON object under construction. Its add methods leave out empty and unknown
// values, except for addBytes and addTime.
type line struct{ text []byte }

// key returns the text so far, followed by the key of a new member. The caller appends the value
// and stores the result in l.text.
func (l *line) key(name string) []byte {
	separator := byte(',')
	if l.text == nil {
		separator = '{'
	}
	return append(jsonwrite.AppendQuoted(append(l.text, separator), name), ':')
}

func (l *line) addTime(t time.Time) { l.text = jsonwrite.AppendTime(l.key("time"), t) }

func (l *line) addNumber(name string, n wire.Maybe[int64]) {
	if n.Known {
		l.text = strconv.AppendInt(l.key(name), n.Value, 10)
	}
}

func newRecordLine(subtype, session string) *line {
	l := new(line)
	l.add("type", "record")
	l.add("subtype", subtype)
	l.add("source", "cstream")
	l.add("session_id", session)
	return l
}

func (l *line) add(name, value string) {
	if value != "" {
		l.text = jsonwrite.AppendString(l.key(name), value)
	}
}

func (l *line) addFlag(name string, value bool) {
	if value {
		l.text = append(l.key(name), "true"...)
	}
}

// addBytes adds a value that may hold any bytes. Text is written as a JSON string, so that it
// can be read and masked. Anything else is written in base64, under name + "_base64".
func (l *line) addBytes(name, value string) {
	if utf8.ValidString(value) && !strings.Contains(value, "\x00") {
		l.text = jsonwrite.AppendQuoted(l.key(name), value)
	} else {
		l.add(name+"_base64", base64.StdEncoding.EncodeToString([]byte(value)))
	}
}

func (l *line) addPath(name, path string) {
	if path != "" {
		l.addBytes(name, path)
	}
}

// addChange adds the path, modes and permissions of a changed file, but not its content.
func (l *line) addChange(f *wire.FileChange) {
	l.addBytes("path", f.DiskPath)
	l.add("before_mode", f.BeforeMode)
	l.add("after_mode", f.AfterMode)
	l.add("before_permissions", f.BeforePermissions)
	l.add("after_permissions", f.AfterPermissions)
}

func (l *line) addChanges(name string, changes []wire.FileChange) {
	objects := make([]line, len(changes))
	for i, f := range changes {
		objects[i].addChange(&f)
		objects[i].add("change", string(f.Change))
	}
	l.addObjects(name, objects)
}

func (l *line) addUsage(shares []wire.Share) {
	objects := make([]line, len(shares))
	for i, s := range shares {
		objects[i].add("model", string(s.Model))
		objects[i].addNumber("input_tokens", wire.Known(s.Input))
		objects[i].addNumber("output_tokens", wire.Known(s.Output))
		objects[i].addNumber("cache_read_tokens", wire.Known(s.CacheRead))
		objects[i].addNumber("cache_write_tokens", wire.Known(s.CacheWrite))
		objects[i].addNumber("reasoning_tokens", s.Reasoning)
	}
	l.addObjects("models", objects)
}

func (l *line) addObjects(name string, objects []line) {
	var texts []string
	for _, object := range objects {
		texts = append(texts, string(object.text)+"}")
	}
	if texts != nil {
		l.text = append(l.key(name), "["+strings.Join(texts, ",")+"]"...)
	}
}

// checksum covers a file's path and content, so that undo can detect a line that has been masked
// or edited.
func checksum(f *wire.FileChange) string {
	sum := crc32.NewIEEE()
	for _, part := range []string{f.DiskPath, f.Before.Value, f.After.Value} {
		_, _ = io.WriteString(sum, part+"\x00") // writing to a hash never fails
	}
	return hex.EncodeToString(sum.Sum(nil))
}

func (l *line) end() []byte { return append(l.text, "}\n"...) }

// Start returns the line that follows a run's first event.
func Start(session, agent string, r *wire.ProcessInfo) []byte {
	l := newRecordLine("start", session)
	l.addNumber("format", wire.Known[int64](format))
	l.addTime(r.StartedAt)
	l.add("process", r.Process)
	l.add("agent", agent)
	l.add("prompt", r.Prompt)
	l.add("cwd", r.Cwd)
	l.add("model", r.Model)
	l.add("repo", r.Repo)
	l.add("branch", r.Branch)
	l.add("commit", r.Commit)
	l.add("object_format", r.ObjectFormat)
	l.addPath("top", r.Top)
	l.addPath("subfolder", r.Subfolder)
	l.add("fork_of", r.ForkOf)
	l.addFlag("watches_tree", r.WatchesTree)
	return l.end()
}

// Resume returns the line that names the session of the lines after it. The line is needed when
// several processes share a log and the agent's own lines name no session.
func Resume(session string) []byte { return newRecordLine("resume", session).end() }

// Arrival returns the line that says when the agent's next line arrived.
func Arrival(session string, at time.Time) []byte {
	l := newRecordLine("time", session)
	l.addTime(at)
	return l.end()
}

// Error returns the line that says why a run has no result.
func Error(session string, status int, message string) []byte {
	var l line
	l.add("type", "error")
	l.add("source", "cstream")
	l.add("session_id", session)
	l.addNumber("exit_status", wire.Known(int64(status)))
	l.add("message", message)
	return l.end()
}

// File returns the line that records a changed file. BeforeMode is empty if the file was
// created, and AfterMode is empty if it was deleted.
func File(session string, f *wire.FileChange) []byte {
	l := newRecordLine("file", session)
	l.addChange(f)
	l.add("content_checksum", checksum(f))
	l.add("lacks", f.Lacks)
	if f.Before.Known {
		l.addBytes("before", f.Before.Value)
	}
	if f.After.Known {
		l.addBytes("after", f.After.Value)
	}
	return l.end()
}

// End returns the line that says how a run's process ended.
func End(session string, r *wire.ProcessInfo) []byte {
	l := newRecordLine("end", session)
	l.addTime(r.EndedAt)
	l.addNumber("exit_status", r.ExitStatus)
	l.add("stopped", r.Stopped)
	l.addFlag("lingered", r.Lingered)
	l.add("branch", r.EndBranch)
	l.add("commit", r.EndCommit)
	l.addNumber("files", r.Files)
	if r.Unwatched != nil {
		l.text = jsonwrite.AppendList(l.key("unwatched"), r.Unwatched)
	}
	l.addUsage(r.Usage)
	l.addChanges("metadata", r.Metadata)
	l.addChanges("ignored", r.Ignored)
	l.add("unrecorded", r.Unrecorded)
	l.addFlag("look_failed", r.LookFailed)
	l.addFlag("verdict_follows", r.VerdictFollows)
	return l.end()
}

// Verdict returns the line that follows the end line of a run that was judged.
func Verdict(session string, v wire.Verdict) []byte {
	l := newRecordLine("verdict", session)
	l.text = jsonwrite.AppendList(l.key("problems"), v.Problems)
	var checks []line
	for _, c := range v.Checks {
		var object line
		object.add("command", c.Command)
		object.add("failure", c.Failure)
		object.addNumber("duration_ms", wire.Known(c.Duration.Milliseconds()))
		object.add("output", c.Output)
		checks = append(checks, object)
	}
	l.addObjects("checks", checks)
	return l.end()
}
