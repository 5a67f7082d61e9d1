package cursor

import (
	"strings"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// A listing builds the output of a read, a search or a directory listing as lines of text.
type listing struct {
	strings.Builder
	isKnown, truncated bool
}

func listingOf(tool string, body rawjson.Value) wire.Maybe[string] {
	var l listing
	switch tool {
	case wire.ReadTool:
		l.isKnown, l.truncated = body.Get("content").IsString(), body.Get("exceededLimit").IsTrue()
		l.WriteString(body.Get("content").String())
	case "glob":
		l.addFiles(body)
	case "ls":
		l.addFolder(body.Get("directoryTreeRoot"))
	case "grep":
		for _, found := range body.Get("workspaceResults").Members() {
			l.addMatches(found.Get("content"))
			l.addFiles(found.Get("files"))
			for count := range found.Get("count").Get("counts").Elements() {
				l.addLine(count.Get("file").String(), string(count.Get("count").JSON()))
			}
		}
	}
	if !l.isKnown {
		return wire.Maybe[string]{}
	}
	return dialect.Output(l.String(), l.truncated)
}

func (l *listing) addLine(parts ...string) {
	l.isKnown = true
	l.WriteString(strings.Join(parts, ":") + "\n")
}

// openList returns the named list in part. It also notes whether the list exists, and whether
// the agent truncated it.
func (l *listing) openList(part rawjson.Value, list string) rawjson.Value {
	l.isKnown = l.isKnown || part.Get(list).IsArray()
	l.truncated = l.truncated || part.Get("clientTruncated").IsTrue() || part.Get("ripgrepTruncated").IsTrue()
	return part.Get(list)
}

func (l *listing) addFiles(part rawjson.Value) {
	listed := int64(0)
	for file := range l.openList(part, "files").Elements() {
		l.addLine(file.String())
		listed++
	}
	l.truncated = l.truncated || dialect.Number(part.Get("totalFiles")).Value > listed
}

func (l *listing) addMatches(part rawjson.Value) {
	for file := range l.openList(part, "matches").Elements() {
		for match := range file.Get("matches").Elements() {
			l.addLine(file.Get("file").String(), dialect.Number(match.Get("lineNumber")).String(), strings.TrimRight(match.Get("content").String(), "\r\n"))
			l.truncated = l.truncated || match.Get("contentTruncated").IsTrue()
		}
	}
}

func (l *listing) addFolder(folder rawjson.Value) {
	path := strings.TrimSuffix(folder.Get("absPath").String(), "/") + "/"
	for file := range l.openList(folder, "childrenFiles").Elements() {
		l.addLine(path + file.Get("name").String())
	}
	for child := range l.openList(folder, "childrenDirs").Elements() {
		l.addLine(child.Get("absPath").String() + "/")
		l.addFolder(child)
	}
}
