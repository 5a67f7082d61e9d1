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

// listingOf returns the output of a tool that reads, searches or lists. It reports whether the agent
// truncated that output.
func listingOf(tool string, body rawjson.Value) (text wire.Maybe[string], truncated bool) {
	var l listing
	switch tool {
	case wire.ReadTool:
		l.isKnown, l.truncated = body.Get("content").IsString(), body.Get("exceededLimit").IsTrue()
		l.WriteString(body.Get("content").String())
	case "webFetch":
		page := dialect.MaybeString(body.Get("markdown").Or(body.Get("content")))
		l.isKnown = page.Known
		l.WriteString(page.Value)
	case "semSearch":
		l.addFindings(body)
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
	return wire.Maybe[string]{Value: l.String(), Known: l.isKnown}, l.isKnown && l.truncated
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

// addFindings adds the results of a semantic search. They come as text, as pieces of code, or both.
func (l *listing) addFindings(body rawjson.Value) {
	text := dialect.MaybeString(body.Get("results"))
	l.isKnown = text.Known
	l.WriteString(text.Value)
	for found := range l.openList(body, "codeResults").Elements() {
		if code := found.Get("codeBlock"); text.Value == "" {
			l.addLine(code.Get("relativeWorkspacePath").String(), "\n"+strings.TrimSuffix(code.Get("contents").String(), "\n"))
		}
	}
}

func (l *listing) addFolder(folder rawjson.Value) {
	l.truncated = l.truncated || folder.Get("childrenWereProcessed").IsFalse()
	path := strings.TrimSuffix(folder.Get("absPath").String(), "/") + "/"
	for file := range l.openList(folder, "childrenFiles").Elements() {
		l.addLine(path + file.Get("name").String())
	}
	for child := range l.openList(folder, "childrenDirs").Elements() {
		l.addLine(child.Get("absPath").String() + "/")
		l.addFolder(child)
	}
}
