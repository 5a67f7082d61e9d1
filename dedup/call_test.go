package dedup_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
)

// ended returns the first call that ends in lines.
func ended(t *testing.T, lines ...string) dedup.Call {
	t.Helper()
	for ev := range events(lines...) {
		if ev.Kind == dedup.CallEnded {
			return *ev.Call
		}
	}
	t.Fatal("no call in ", lines)
	return dedup.Call{}
}

func TestPaths(t *testing.T) {
	for _, c := range [][3]string{
		{"/w", "/w", "."}, {"/w/", "/w/a/./b/../c", "a/c"}, {"/w", "/work/a", "/work/a"}, {"/", "/a", "a"},
		{"/w", "a/../b", "b"}, {"/w/x", "../a", "/w/a"}, {"/w", "../w/a", "a"}, {"", "./a", "a"}, {"/w", `/w/a\b`, `a\b`},
		{"/w", "/W/a", "/W/a"}, {"/tmp/w", "/private/tmp/w/a", "a"}, {"/private/var/w", "/var/w/a", "a"}, {"/w", "/private/tmpx", "/private/tmpx"},
		{`C:\w`, `c:\W\src\A.go`, "src/A.go"}, {`C:\w`, `C:/w/../x`, "C:/x"}, {`C:\w`, `D:\w\a`, "D:/w/a"}, {`C:\`, `C:\a`, "a"},
		{`C:\w`, `src\a`, "src/a"}, {`C:\w`, `\\?\C:\w\a`, "a"}, {`\\host\share`, `\\host\share\a`, "a"}, {`C:\w`, `\\host\share\a`, "//host/share/a"},
	} {
		init := fmt.Sprintf(`{"type":"system","subtype":"init","cwd":%q}`, c[0])
		if got := ended(t, init, call("started", "1", "read", fmt.Sprintf(`{"args":{"path":%q}}`, c[1]))).Path; got != c[2] {
			t.Errorf("%s in %s: got %s, want %s", c[1], c[0], got, c[2])
		}
	}
}

func TestOutcomes(t *testing.T) {
	for result, want := range map[string]string{
		`{"spawnError":{"error":"\n no shell \nat all"}}`:                 "failed|spawnError|no shell",
		`{"fileNotFound":{}}`:                                             "failed|fileNotFound|",
		`{"timeout":{}}`:                                                  "failed|timeout|",
		`{"READPERMISSIONDENIED":{}}`:                                     "denied|READPERMISSIONDENIED|",
		`{"error":"Bad arguments:\nno path\nmore"}`:                       "failed|error|Bad arguments: no path",
		`{"success":{"exitCode":2,"stdout":"a file's secrets"}}`:          "failed|success|exit 2",
		`{"failure":{"exitCode":1,"stderr":"no rule"}}`:                   "failed|failure|exit 1",
		`{"failure":{"exitCode":137,"signal":"SIGKILL"}}`:                 "failed|failure|SIGKILL",
		`{"success":{"exitCode":0,"shellId":0,"pid":0}}`:                  "ok|success|",
		`{"complete":{"exitCode":0}}`:                                     "ok|complete|",
		`{"complete":{}}`:                                                 "unknown|complete|",
		`{"stillRunning":{}}`:                                             "background|stillRunning|",
		`{"success":{"content":[{"text":{"text":"no"}}],"isError":true}}`: "failed|success|no",
		`{"error":null,"policy":{},"success":{},"isBackground":true}`:     "background|success|",
		`{"isBackground":true}`:                                           "unknown||",
		`{"error":{"error":"` + strings.Repeat("é", 300) + `"}}`:          "failed|error|" + strings.Repeat("é", 98) + "…",
	} {
		c := ended(t, start, call("completed", "1", "shell", `{"result":`+result+`}`))
		if got := fmt.Sprintf("%s|%s|%s", c.Status, c.Outcome, c.Error); got != want {
			t.Errorf("%s: got %s, want %s", result, got, want)
		}
	}
}

func TestWhatAnEditChanged(t *testing.T) {
	for success, want := range map[string]wire.Change{
		`"diffString":"diff --git a/x b/x\n--- /dev/null\n+++ b/x\n@@"`:                   wire.Created,
		`"diffString":"--- a/x\n+++ b/x\n@@ -1 +1 @@\n--- /dev/null\n+++ y"`:              wire.Modified,
		`"diffString":"--- a comment\n+new"`:                                              wire.Written,
		`"diffString":"-a\n+b","beforeFullFileContent":"a"`:                               wire.Modified,
		`"diffString":"","afterFullFileContent":""`:                                       wire.Created,
		`"diffString":"","beforeFullFileContent":"a","afterFullFileContent":"a"`:          "",
		`"diffString":"","beforeFullFileContent":"a","afterFullFileContent":"b"`:          wire.Modified,
		`"diffString":"","afterFullFileContent":"a"`:                                      wire.Created,
		`"diffString":"--- a/x\n+++ b/x\n@@\n kept\n+a","afterFullFileContent":"kept\na"`: wire.Modified,
		`"diffString":"","linesAdded":9000,"beforeFullFileContent":"too large"`:           wire.Modified,
		`"diffString":"--- a/x\n+++ /dev/null\n@@"`:                                       wire.Deleted,
		`"path":"x"`: wire.Written,
	} {
		if got := ended(t, start, call("completed", "1", "edit", `{"result":{"success":{`+success+`}}}`)).Change; got != want {
			t.Errorf("%s: got %q, want %q", success, got, want)
		}
	}
}

func TestChangesAddUp(t *testing.T) {
	for steps, want := range map[string]string{
		"created modified": "created", "created deleted": "", "created deleted created": "created",
		"deleted created": "modified", "modified deleted": "deleted", "written modified": "written", "written deleted": "deleted",
		"created@/x deleted@/y": "createddeleted", "created@/tmp deleted@/private/tmp": "",
	} {
		var runs []*dedup.Run
		for step := range strings.FieldsSeq(steps) {
			change, cwd, _ := strings.Cut(step, "@")
			runs = append(runs, &dedup.Run{Dir: cwd, Changes: []dedup.FileChange{{FileChange: wire.FileChange{Path: "a", Change: wire.Change(change)}}}})
		}
		var got string
		for _, file := range dedup.Net(runs...) {
			got += string(file.Change)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", steps, got, want)
		}
	}
}
