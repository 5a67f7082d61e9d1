package cursor

import (
	"bytes"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// readChange says what a successful call did to its file.
func readChange(c *wire.Call, body rawjson.Value) {
	switch string(c.Tool) {
	case wire.DeleteTool:
		c.Change = wire.Deleted
	case "generateImage", "generateVideo", "readMcpResource":
		if written := firstString(body, "filePath", "downloadPath").Text(); len(written) > 0 {
			c.Path = written
		}
		if len(c.Path) > 0 {
			c.Change = wire.Written
		}
	case wire.EditTool, "write":
		c.Change = editChange(c, body)
	default:
		if body.Get("diffString").IsString() {
			c.Change = editChange(c, body)
		}
	}
	if after := body.Get("afterFullFileContent"); c.Change == wire.Created && after.IsString() {
		c.LinesAdded = wire.Known(dialect.Lines(after.Quoted())) // early builds miscount them
	}
}

func editChange(c *wire.Call, body rawjson.Value) wire.Change {
	diff := body.Get("diffString").Quoted()
	before, after := body.Get("beforeFullFileContent").Quoted(), body.Get("afterFullFileContent").Quoted()
	if before == nil && after != nil && !showsOldText(diff) {
		return wire.Created
	}
	if len(diff) == 0 && c.LinesAdded.Value == 0 && c.LinesRemoved.Value == 0 {
		bothKnown := before != nil && after != nil
		if bothKnown && bytes.Equal(before, after) || !bothKnown && diff != nil {
			return ""
		}
	}
	from, to, _ := cutHeader(diff)
	switch {
	case string(from) == "/dev/null":
		return wire.Created
	case string(to) == "/dev/null":
		return wire.Deleted
	case from != nil || before != nil || after != nil:
		return wire.Modified
	}
	return wire.Written
}

// showsOldText reports whether a diff of a named file keeps or removes any text.
// That file is not new, even if its old content is left out, and a patch that
// said so would delete it when it is undone.
func showsOldText(diff rawjson.Quoted) bool {
	from, _, rest := cutHeader(diff)
	for from != nil && string(from) != "/dev/null" && len(rest) > 0 {
		var line rawjson.Quoted
		line, rest = rest.CutLine()
		if len(line) > 1 && (line[0] == '-' || line[0] == ' ') {
			return true
		}
	}
	return false
}

// cutHeader returns the old and new names in a diff's header, if it has one, and
// what follows them.
func cutHeader(diff rawjson.Quoted) (from, to []byte, rest rawjson.Quoted) {
	name := func(line []byte) []byte {
		line, _, _ = bytes.Cut(line[len("--- "):], []byte(`\t`))
		return bytes.TrimSuffix(bytes.TrimSpace(line), []byte(`\r`))
	}
	// The header ends at the first hunk. A removed "-- comment" looks like its
	// first line, but no "+++" follows that.
	var previous, line rawjson.Quoted
	for len(diff) > 0 && diff[0] != '@' {
		line, diff = diff.CutLine()
		if bytes.HasPrefix(previous, []byte("--- ")) && bytes.HasPrefix(line, []byte("+++ ")) {
			return name(previous), name(line), diff
		}
		previous = line
	}
	return nil, nil, nil
}

// appliedChange reads one of the files that applyAgentDiff changed.
func appliedChange(change rawjson.Value) wire.Change {
	kind := bytes.ToUpper(change.Get("changeType").Text())
	switch {
	case bytes.Contains(kind, []byte("DELETE")):
		return wire.Deleted
	case bytes.Contains(kind, []byte("CREATE")), bytes.Contains(kind, []byte("ADD")):
		return wire.Created
	case change.Get("beforeContent").IsString(), bytes.Contains(kind, []byte("MODIF")):
		return wire.Modified
	}
	return wire.Written
}
