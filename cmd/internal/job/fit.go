package job

import (
	"encoding/json"

	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/jsonwrite"
	"github.com/cstream/cstream/internal/rawjson"
)

// The limits of the outputs, in bytes. GitHub allows a job 1 MB in all, and counts in UTF-16.
const (
	maxOutputs = 490_000 // for the outputs "answer" and "changed" together
	minChanged = 100_000 // the room that changed gets, however long the answer is
	maxOther   = 1000
)

const cutMark = "… [cut short by cstream]"

// fit shortens the values of the outputs in place, and returns the names of those that it shortened.
func fit(values map[string]string, answerIsJSON bool, j *verdict.Judge) (shortened []string) {
	limit := func(name string, size int, shorten func(string, int) string) {
		if len(values[name]) > size {
			values[name], shortened = shorten(values[name], size), append(shortened, name)
		}
	}
	limit("session_id", maxOther, shortenText)
	limit("changed", max(minChanged, maxOutputs-len(values["answer"])), shortenList)
	limit("answer", maxOutputs-len(values["changed"]), func(text string, size int) string {
		if !answerIsJSON {
			return shortenText(text, size)
		}
		for each := size; each > 100; each = each * 3 / 4 {
			if short := shortenStrings(text, each); len(short) <= size {
				return short
			}
		}
		j.Report(verdict.Incomplete, "the answer is too large for GitHub's outputs, so the \"answer\" output is null; send stdout to a file")
		return "null"
	})
	return shortened
}

func shortenText(text string, size int) string {
	return display.Head(text, size-len(cutMark)) + cutMark
}

// shortenList drops strings from the end of a JSON array until the array fits.
func shortenList(list string, size int) string {
	var items []string
	_ = json.Unmarshal([]byte(list), &items) // cstream wrote it
	for i, item := range items {
		if size -= len(jsonwrite.AppendString(nil, item)) + len(","); size < len("[]") {
			items = items[:i]
			break
		}
	}
	return string(jsonwrite.AppendList(nil, items))
}

// shortenStrings shortens each string of more than size bytes within value, which must be valid JSON.
func shortenStrings(value string, size int) string {
	var short []byte
	var text rawjson.Text
	source := []byte(value)
	text.Load(source)
	for i := 0; i < len(source); i++ {
		if source[i] != '"' {
			short = append(short, source[i])
			continue
		}
		end := text.SkipString(i)
		if content := rawjson.Quoted(source[i+1 : end-1]); len(content) > size && len(content.String()) > size {
			short = jsonwrite.AppendString(short, shortenText(content.String(), size))
		} else {
			short = append(short, source[i:end]...)
		}
		i = end - 1
	}
	return string(short)
}
