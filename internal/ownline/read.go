package ownline

import (
	"encoding/base64"
	"slices"
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/dialect"
)

// Owns reports whether a line is a part of a run's record.
func Owns(line dialect.Line) bool {
	return string(line.Type) == "record" && line.Get("source").Is("cstream")
}

// Parse adds the event of such a line. One of an unknown subtype has none.
func Parse(line dialect.Line, b *dialect.Batch) error {
	b.Line.SessionID = line.SessionID.Text()
	switch string(line.Get("subtype").Text()) {
	case "start":
		b.Add(wire.RecordStarted).Record = readStart(line)
	case "resume":
		b.Add(wire.RecordResumed)
	case "file":
		file, ok := readFile(line, !b.Omit.Has(wire.OmitDetails))
		if !ok {
			return wire.ErrShape
		}
		b.Add(wire.FileRecorded).File = file
	case "end":
		b.Add(wire.RecordEnded).Record = readEnd(line)
	}
	return nil
}

func readStart(line dialect.Line) *wire.Record {
	text := func(name string) string { return line.Get(name).String() }
	return &wire.Record{
		Process: text("process"), StartedAt: timeOf(line), Prompt: text("prompt"), Cwd: text("cwd"), Model: text("model"),
		Repo: text("repo"), Branch: text("branch"), Commit: text("commit"), ForkOf: text("fork_of"),
		WatchesTree: line.Get("watches_tree").IsTrue(),
	}
}

func readEnd(line dialect.Line) *wire.Record {
	r := &wire.Record{
		EndedAt: timeOf(line), ExitStatus: dialect.Number(line.Get("exit_status")),
		Stopped: line.Get("stopped").String(), Lingered: line.Get("lingered").IsTrue(),
		Files: dialect.Number(line.Get("files")), Unrecorded: line.Get("unrecorded").String(), LookFailed: line.Get("look_failed").IsTrue(),
	}
	for path := range line.Get("unwatched").Elements() {
		r.Unwatched = append(r.Unwatched, path.String())
	}
	return r
}

func timeOf(line dialect.Line) time.Time {
	t, _ := time.Parse(time.RFC3339, line.Get("time").String()) // after an error it is zero
	return t
}

// readFile takes only git's own modes, since they go into a patch as they are.
func readFile(line dialect.Line, withContent bool) (f *wire.FileChange, ok bool) {
	f = &wire.FileChange{
		Path: readBytes(line, "path").Value, Change: wire.Modified, Lacks: line.Get("lacks").String(),
		BeforeMode: line.Get("before_mode").String(), AfterMode: line.Get("after_mode").String(),
	}
	switch {
	case f.BeforeMode == "":
		f.Change = wire.Created
	case f.AfterMode == "":
		f.Change = wire.Deleted
	}
	if withContent {
		f.Before, f.After = readBytes(line, "before"), readBytes(line, "after")
	}
	modes := []string{"", "100644", "100755", "120000"}
	return f, f.Path != "" && f.BeforeMode+f.AfterMode != "" && slices.Contains(modes, f.BeforeMode) && slices.Contains(modes, f.AfterMode)
}

func readBytes(line dialect.Line, name string) wire.Maybe[string] {
	encoded := line.Get(name + "_base64")
	if !encoded.IsString() {
		return dialect.Content(line.Get(name))
	}
	data, err := base64.StdEncoding.AppendDecode(nil, encoded.Text())
	return wire.Maybe[string]{Value: string(data), Known: err == nil}
}
