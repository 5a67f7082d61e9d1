package cursor

import (
	"strings"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// A listing is what a read, a search or a list of files gave, as lines.
type listing struct {
	strings.Builder
	isKnown, isCut bool
}

func listingOf(tool string, body rawjson.Value) wire.Maybe[string] {
	var l listing
	switch tool {
	case wire.ReadTool:
		l.isKnown, l.isCut = body.Get("content").IsString(), body.Get("exceededLimit").IsTrue()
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
				l.line(count.Get("file").String(), string(count.Get("count").JSON()))
			}
		}
	}
	if !l.isKnown {
		return wire.Maybe[string]{}
	}
	return dialect.Output(l.String(), l.isCut)
}

func (l *listing) line(parts ...string) {
	l.isKnown = true
	l.WriteString(strings.Join(parts, ":") + "\n")
}

func (l *listing) begin(part rawjson.Value, list string) rawjson.Value {
	l.isKnown = l.isKnown || part.Get(list).IsArray()
	l.isCut = l.isCut || part.Get("clientTruncated").IsTrue() || part.Get("ripgrepTruncated").IsTrue()
	return part.Get(list)
}

func (l *listing) addFiles(part rawjson.Value) {
	listed := int64(0)
	for file := range l.begin(part, "files").Elements() {
		l.line(file.String())
		listed++
	}
	l.isCut = l.isCut || dialect.Number(part.Get("totalFiles")).Value > listed
}

func (l *listing) addMatches(part rawjson.Value) {
	for file := range l.begin(part, "matches").Elements() {
		for match := range file.Get("matches").Elements() {
			l.line(file.Get("file").String(), dialect.Number(match.Get("lineNumber")).String(), strings.TrimRight(match.Get("content").String(), "\r\n"))
			l.isCut = l.isCut || match.Get("contentTruncated").IsTrue()
		}
	}
}

func (l *listing) addFolder(folder rawjson.Value) {
	path := strings.TrimSuffix(folder.Get("absPath").String(), "/") + "/"
	for file := range l.begin(folder, "childrenFiles").Elements() {
		l.line(path + file.Get("name").String())
	}
	for child := range l.begin(folder, "childrenDirs").Elements() {
		l.line(child.Get("absPath").String() + "/")
		l.addFolder(child)
	}
}
