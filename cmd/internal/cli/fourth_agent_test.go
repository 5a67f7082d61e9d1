package cli_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/agents"
	"github.com/cstream/cstream/internal/dialect"
	"github.com/cstream/cstream/internal/emit"
)

// wren is a made-up agent. Its first line looks like one that cstream refuses, and
// one of its lines has no type.
var wren = &dialect.Dialect{
	Agent:   wire.Agent{Name: "wren", Title: "Wren"},
	Opening: `{"type":"init"`,
	Owns:    func(line dialect.Line) bool { return line.Get("nest").Present() },
	Parse: func(line dialect.Line, b *dialect.Batch) error {
		b.Line.SessionID = line.Get("nest").Text()
		switch string(line.Type) {
		case "init":
			b.Add(wire.Init).Cwd = line.Get("tree").Text()
		case "peck":
			c := b.AddCall(wire.CallEnded)
			c.Tool, c.Path, c.Status, c.Change = b.Word(wire.EditTool), line.Get("file").Text(), wire.OK, wire.Created
			c.Whole, c.Result = true, line.JSON()
		case "roost":
			tokens := wire.Tokens{Output: dialect.Counter(line.Get("seeds")).Value}
			b.AddResult().Ending.Shares = b.AppendShare(nil, wire.Share{Tokens: tokens})
		default:
			b.AddText(wire.Message, line.Get("song").Quoted())
		}
		return nil
	},
	Inspect: func(e dialect.Evidence) wire.Contents {
		return wire.Contents{After: dialect.Content(e.Result.Get("now"))}
	},
	AppendMessage: func(dst []byte, s dialect.Speech) []byte {
		return append(emit.AppendQuoted(append(dst, `{"nest":"","song":`...), s.Text), '}')
	},
	Launch: dialect.Launch{
		Programs: []string{"fake"},
		Args:     func(args []string, _ bool) ([]string, error) { return args, nil },
	},
}

// It is not parallel, since it changes the list.
func TestAFourthAgentIsOneEntryInAList(t *testing.T) {
	defer func(all []*dialect.Dialect) { agents.All = all }(agents.All)
	agents.All = append(slices.Clone(agents.All), wren)
	const stream = `{"type":"init","nest":"n-1","tree":"/oak"}
{"type":"peck","nest":"n-1","file":"/oak/twig","now":"moss\n"}
{"nest":"n-1","song":"Built."}
{"type":"roost","nest":"n-1","seeds":12}
`
	for args, want := range map[string]string{
		"text --final":                    "Built.\n",
		"tools":                           "ok\tedit\ttwig\tcreated\n",
		"usage -q [.agent,.total_tokens]": `["wren",12]`,
		"diff":                            "+++ b/twig\n@@ -0,0 +1 @@\n+moss\n",
		"report":                          "**Agent:** Wren",
		"-q .song":                        "Built.\n",
		"--help":                          "Codex or Wren",
		"help input":                      "codex, wren or",
	} {
		if got := onText(stream, strings.Fields(args)...); got.status != 0 || got.stderr != "" || !strings.Contains(got.stdout, want) {
			t.Errorf("%s: got %+v, want %q", args, got, want)
		}
	}
	if got := onText(resultLine[:12]+stream, "usage", "-q", ".cwd"); got.stdout != "/oak\n" || got.status != 4 {
		t.Errorf("behind a torn line: got %+v", got)
	}
	says := "FAKE=line:" + strings.Join(strings.Fields(stream), " line:")
	if got := inProcess(nil, []string{says}, "text", "--agent", "wren", "-p", "Build"); got.stdout != "Built.\n" || got.status != 0 {
		t.Errorf("started by name: got %+v", got)
	}
}
