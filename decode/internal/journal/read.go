package journal

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// Owns reports whether a line is one of the "record" lines that cstream adds to a stream.
func Owns(line dialect.Line) bool {
	return string(line.Type) == "record" && line.Get("source").Is("cstream")
}

// Parse adds the event of a record line to b. It adds nothing for an unknown subtype.
func Parse(line dialect.Line, b *dialect.Batch) error {
	b.Line.SessionID = line.SessionID.Text()
	switch string(line.Get("subtype").Text()) {
	case "start":
		b.Add(wire.RecordStarted).Record = readStart(line)
	case "resume":
		b.Add(wire.RecordResumed)
	case "time":
		b.Add(wire.RecordTimed).Time = timeOf(line)
	case "file":
		file, ok := readFile(line, !b.Omit.Has(wire.OmitDetails))
		if !ok {
			return wire.ErrShape
		}
		b.Add(wire.FileRecorded).File = file
	case "end":
		b.Add(wire.RecordEnded).Record = readEnd(line, !b.Omit.Has(wire.OmitDetails))
	case "verdict":
		b.Add(wire.VerdictRecorded).Record = &wire.ProcessInfo{Verdict: readVerdict(line)}
	}
	return nil
}

func readStart(line dialect.Line) *wire.ProcessInfo {
	text := func(name string) string { return line.Get(name).String() }
	return &wire.ProcessInfo{
		Process: text("process"), StartedAt: timeOf(line), Prompt: text("prompt"), Cwd: text("cwd"), Model: text("model"),
		Repo: text("repo"), Branch: text("branch"), Commit: text("commit"), ForkOf: text("fork_of"),
		Top: readBytes(line.Value, "top").Value, Subfolder: readBytes(line.Value, "subfolder").Value, ObjectFormat: text("object_format"),
		Format: cmp.Or(dialect.Number(line.Get("format")).Value, 3), WatchesTree: line.Get("watches_tree").IsTrue(),
	}
}

func readEnd(line dialect.Line, withDetails bool) *wire.ProcessInfo {
	r := &wire.ProcessInfo{
		EndedAt: timeOf(line), ExitStatus: dialect.Number(line.Get("exit_status")),
		Stopped: line.Get("stopped").String(), Lingered: line.Get("lingered").IsTrue(),
		EndBranch: line.Get("branch").String(), EndCommit: line.Get("commit").String(),
		Files: dialect.Number(line.Get("files")), Unrecorded: line.Get("unrecorded").String(), LookFailed: line.Get("look_failed").IsTrue(),
		VerdictFollows: line.Get("verdict_follows").IsTrue(),
	}
	for m := range line.Get("models").Elements() {
		tokens, isValid := dialect.Counters(m.Get("input_tokens"), m.Get("output_tokens"), m.Get("cache_read_tokens"), m.Get("cache_write_tokens"))
		if tokens.Reasoning = dialect.Counter(m.Get("reasoning_tokens")); isValid {
			r.Usage = append(r.Usage, wire.Share{Model: []byte(m.Get("model").String()), Tokens: tokens})
		}
	}
	for path := range line.Get("unwatched").Elements() {
		r.Unwatched = append(r.Unwatched, path.String())
	}
	if withDetails {
		r.Metadata, r.Ignored = readChanges(line.Get("metadata")), readChanges(line.Get("ignored"))
	}
	return r
}

func readVerdict(line dialect.Line) *wire.Verdict {
	v := new(wire.Verdict)
	for problem := range line.Get("problems").Elements() {
		v.Problems = append(v.Problems, problem.String())
	}
	for c := range line.Get("checks").Elements() {
		v.Checks = append(v.Checks, wire.Check{
			Command: c.Get("command").String(), Failure: c.Get("failure").String(), Output: c.Get("output").String(),
			Duration: time.Duration(dialect.Number(c.Get("duration_ms")).Value) * time.Millisecond,
		})
	}
	return v
}

func timeOf(line dialect.Line) time.Time {
	t, _ := time.Parse(time.RFC3339, line.Get("time").String()) // an invalid time gives the zero Time
	return t
}

// readChange reads everything about a changed file except its content.
func readChange(object rawjson.Value) wire.FileChange {
	text := func(name string) string { return object.Get(name).String() }
	return wire.FileChange{
		DiskPath: readBytes(object, "path").Value, Change: wire.Change(text("change")), BeforeMode: text("before_mode"), AfterMode: text("after_mode"),
		BeforePermissions: text("before_permissions"), AfterPermissions: text("after_permissions"),
	}
}

func readChanges(list rawjson.Value) (changes []wire.FileChange) {
	for object := range list.Elements() {
		changes = append(changes, readChange(object))
	}
	return changes
}

// readFile reads the line of a changed file, and reports whether the line is valid. It accepts
// only git's own modes, because they are copied into patches unchecked.
func readFile(line dialect.Line, withContent bool) (_ *wire.FileChange, ok bool) {
	f := readChange(line.Value)
	f.Change, f.Lacks = ChangeBetween(f.BeforeMode != "", f.AfterMode != ""), line.Get("lacks").String()
	if withContent {
		f.Before, f.After = readBytes(line.Value, "before"), readBytes(line.Value, "after")
		f.Altered = isAltered(line, &f)
	}
	modes := []string{"", wire.RegularMode, wire.ExecutableMode, wire.LinkMode}
	validModes := f.BeforeMode+f.AfterMode != "" && slices.Contains(modes, f.BeforeMode) && slices.Contains(modes, f.AfterMode)
	return &f, f.DiskPath != "" && validModes
}

// ChangeBetween returns the kind of change to a file that differs between two snapshots, given
// whether the file is in the earlier snapshot and in the later one.
func ChangeBetween(existed, exists bool) wire.Change {
	switch {
	case !existed:
		return wire.Created
	case !exists:
		return wire.Deleted
	}
	return wire.Modified
}

// isAltered reports whether a file's line has been masked or edited. Logs of format 3 have no
// checksum. In those logs, a masked line is recognised by having sorted keys and *** in its path
// or content.
func isAltered(line dialect.Line, f *wire.FileChange) bool {
	if sum := line.Get("content_checksum"); sum.IsString() {
		return !sum.Is(checksum(f))
	}
	return !bytes.HasPrefix(line.JSON(), []byte(`{"type":`)) && strings.Contains(f.DiskPath+f.Before.Value+f.After.Value, "***")
}

// readBytes reads a value that addBytes wrote.
func readBytes(object rawjson.Value, name string) wire.Maybe[string] {
	encoded := object.Get(name + "_base64")
	if !encoded.IsString() {
		return dialect.MaybeString(object.Get(name))
	}
	data, err := base64.StdEncoding.AppendDecode(nil, encoded.Text())
	return wire.Maybe[string]{Value: string(data), Known: err == nil}
}
