package cursor

import (
	"bytes"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// readChange records in c what a successful call did to its file.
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
		c.LinesAdded = wire.Known(dialect.CountLines(after.Quoted())) // early builds miscount a new file's lines
	}
}

// editChange returns what an edit did to its file, or "" if the edit changed nothing.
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

// showsOldText reports whether a diff names an old file, and keeps or removes any of its text.
// If so, the file is not new, even if the result omits its old content. Treating the file as new
// would make an undo delete it.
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

// cutHeader returns the old and new file names in a diff's header, and the rest of the diff. All
// three are nil if the diff has no header.
func cutHeader(diff rawjson.Quoted) (from, to []byte, rest rawjson.Quoted) {
	name := func(line []byte) []byte {
		line, _, _ = bytes.Cut(line[len("--- "):], []byte(`\t`))
		return bytes.TrimSuffix(bytes.TrimSpace(line), []byte(`\r`))
	}
	// The header ends at the first hunk. A removed line "-- comment" also starts with "--- ", so
	// a header counts only if the next line starts with "+++ ".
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

// appliedChange returns what applyAgentDiff did to one of its files.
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
