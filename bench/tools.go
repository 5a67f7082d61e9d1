package bench

import (
	"fmt"
	"strings"
)

type call struct {
	id, tool, args, result string
	startedAt              int64
}

// callTools starts some calls together, and completes them in any order.
func (g *generator) callTools() {
	calls := make([]call, 1+g.IntN(g.calls))
	for i := range calls {
		c := g.call()
		c.id, c.startedAt = quote("call-"+g.id()+"\nfc_"+g.id()), g.now
		calls[i] = c
		g.toolEvent("started", c, "", "")
	}
	for _, i := range g.Perm(len(calls)) {
		g.now += g.Int64N(2000)
		g.toolEvent("completed", calls[i], `,"result":`+calls[i].result, fmt.Sprintf(`,"completedAtMs":"%d"`, g.now))
	}
}

func (g *generator) toolEvent(subtype string, c call, result, completedAt string) {
	g.line(fmt.Sprintf(`{"type":"tool_call","subtype":"%s","call_id":%s,"tool_call":{"%sToolCall":{"args":%s%s},`+
		`"hookAdditionalContexts":[],"toolCallId":%[2]s,"startedAtMs":"%[6]d"%s},"model_call_id":"%s","session_id":"%s"`,
		subtype, c.id, c.tool, c.args, result, c.startedAt, completedAt, g.modelCall, g.session) + g.stamp())
}

func (g *generator) call() call {
	name := names[g.IntN(len(names))]
	path := fmt.Sprintf("%s/%s/%s.go", cwd, names[g.IntN(len(names))], name)
	file := g.source(g.IntN(g.fileSize))
	switch n := g.IntN(10); {
	case n < 4:
		return call{tool: "read", args: `{"path":"` + path + `"}`, result: fmt.Sprintf(
			`{"success":{"content":%s,"isEmpty":false,"exceededLimit":false,"totalLines":%d,"fileSize":%d,"path":"%s",`+
				`"readRange":{"startLine":1,"endLine":%[2]d},"relatedCursorRules":[]}}`,
			quote(file), strings.Count(file, "\n"), len(file), path)}
	case n < 6:
		added := g.source(1 + len(file)/20)
		diff := "--- a/" + path + "\n+++ b/" + path + "\n@@ -1 +1,9 @@\n+" + strings.ReplaceAll(added, "\n", "\n+")
		return call{tool: "edit", args: `{"path":"` + path + `","streamContent":` + quote(added) + `}`, result: fmt.Sprintf(
			`{"success":{"path":"%s","linesAdded":%d,"linesRemoved":0,"diffString":%s,"beforeFullFileContent":%s,"afterFullFileContent":%s}}`,
			path, strings.Count(added, "\n"), quote(diff), quote(file), quote(added+file))}
	case n < 7:
		matches := strings.Repeat(`{"lineNumber":12,"content":`+quote(g.source(1))+`,"contentTruncated":false,"isContextLine":false},`, g.IntN(20))
		return call{tool: "grep", args: `{"pattern":"func ` + name + `","path":"` + cwd + `","caseInsensitive":false,"multiline":false}`,
			result: `{"success":{"outputMode":"content","matches":[` + strings.TrimSuffix(matches, ",") + `]}}`}
	}
	command, outcome, status := "go test ./"+name, "success", 0
	if g.IntN(4) == 0 {
		outcome, status = "failure", 1
	}
	return call{tool: "shell",
		args: `{"command":"` + command + `","workingDirectory":"","timeout":30000,"simpleCommands":["go"],"hasInputRedirect":false,` +
			`"parsingResult":{"parsingFailed":false,"executableCommands":[{"name":"go","args":[{"type":"word","value":"test"}],"fullText":"` +
			command + `"}]},"isBackground":false,"skipApproval":false,"description":"Run the tests"}`,
		result: fmt.Sprintf(`{"%s":{"command":"%s","exitCode":%d,"signal":"","stdout":%s,"stderr":"","executionTime":%d},"isBackground":false}`,
			outcome, command, status, quote(g.source(len(file)/4)), g.IntN(9000))}
}
