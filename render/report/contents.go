package report

import (
	"slices"
	"strings"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/rawjson"
)

// This file says what a call shows when it is unfolded. It never shows the agent's own JSON.

// contents returns a call's diff, if the diff is known. Otherwise it returns the call's input and then
// its output. For a call that did not succeed, the output comes first.
func contents(c *dedup.Call) []block {
	if change := c.FileChange(); change.HasContent() {
		return nonEmpty(block{diffBlock, change.Diff().Text()})
	}
	parsed, args := c.Contents(), new(rawjson.Tree).Parse(c.Args())
	given, output := block{outputBlock, plainList(args, c.Target)}, block{outputBlock, parsed.Output.Value + todoList(parsed.Todos)}
	if !parsed.Output.Known && parsed.Todos == nil && c.Change == "" && c.Command == "" {
		output.Text = plainList(new(rawjson.Tree).Parse(c.Result()), c.Target)
	}
	switch attempt := attemptedEdit(args); {
	case c.Command != "" && c.Command != inOneLine(c.Target):
		return nonEmpty(block{commandBlock, c.Command}, output)
	case c.Command != "" || len(parsed.Todos) > 0:
		return nonEmpty(output)
	case c.Tool == wire.TaskTool && promptOf(c) != "":
		return nonEmpty(block{messageBlock, output.Text})
	case c.Tool == wire.EditTool && attempt != "":
		given = block{diffBlock, attempt}
	}
	if c.Status != dedup.CallOK {
		return nonEmpty(output, given)
	}
	return nonEmpty(given, output)
}

func nonEmpty(blocks ...block) []block {
	return slices.DeleteFunc(blocks, func(b block) bool { return strings.TrimSpace(b.Text) == "" })
}

func todoList(todos []wire.Todo) string {
	var b strings.Builder
	for _, todo := range todos {
		box := "[ ] "
		if todo.Done {
			box = "[x] "
		}
		b.WriteString(box + todo.Text + "\n")
	}
	return b.String()
}

// attemptedEdit returns the diff that an edit asked for, built from the old and new text in its arguments.
func attemptedEdit(args rawjson.Value) (diff string) {
	for _, edit := range slices.AppendSeq([]rawjson.Value{args}, args.Get("edits").Elements()) {
		var before, after string
		for name, value := range edit.Members() {
			switch name, text := strings.ToLower(string(name)), strings.TrimSuffix(value.String(), "\n")+"\n"; {
			case value.String() == "":
			case strings.HasPrefix(name, "old"):
				before = text
			case strings.HasPrefix(name, "new"), strings.HasSuffix(name, "content"), name == "filetext":
				after = text
			}
		}
		diff += dedup.FileChange{FileChange: wire.FileChange{Before: wire.Known(before), After: wire.Known(after)}}.Diff().Text()
	}
	return diff
}

// plainList returns the values in v as "name: value" lines. It leaves out IDs, and values that are empty
// or false. It also leaves out the call's target, which the call's heading already shows.
func plainList(v rawjson.Value, target string) string {
	if v.IsString() {
		return strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "").Replace(v.String())
	}
	var b strings.Builder
	var add func(name string, v rawjson.Value, depth int)
	add = func(name string, v rawjson.Value, depth int) {
		const maxDepth = 12
		text := strings.TrimSpace(v.String())
		isID := name == "id" || strings.HasSuffix(name, "Id") || strings.HasSuffix(name, "ID") || strings.HasSuffix(name, "_id")
		switch {
		case isID || v.IsNull() || v.IsFalse() || depth > maxDepth:
		case v.IsObject():
			for member, value := range v.Members() {
				add(string(member), value, depth+1)
			}
		case v.IsArray():
			for element := range v.Elements() {
				add(name, element, depth+1)
			}
		case !v.IsString():
			b.WriteString(name + ": " + string(v.JSON()) + "\n")
		case text != "" && text != target && (target == "" || !strings.HasSuffix(text, "/"+target)):
			b.WriteString(name + ": " + strings.ReplaceAll(text, "\n", "\n  ") + "\n")
		}
	}
	add("value", v, 0)
	return b.String()
}
