package records

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cstream/cstream/cmd/internal/changes"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/fields"
)

// CallContents are the fields of a call that may hold whole files. They are printed only on
// request.
var CallContents = fields.Table[*dedup.Call]{
	fields.JSON("args", (*dedup.Call).Args),
	fields.JSON("result", (*dedup.Call).Result),
	fields.New("output", fields.TextKind, func(c *dedup.Call) fields.Value { return fields.TextValue(c.Contents().Output.Get()) }),
	fields.String("diff", fields.TextKind, func(c *dedup.Call) string { return c.FileChange().Diff().String() }),
}

// FullCalls is the record of `tools --full`, which conditions see.
var FullCalls = slices.Concat(dedup.CallFields, CallContents)

// ContentsNamedIn returns the fields of CallContents that the text of a query names.
func ContentsNamedIn(query string) fields.Table[*dedup.Call] {
	return slices.DeleteFunc(slices.Clone(CallContents), func(f fields.Field[*dedup.Call]) bool {
		return !strings.Contains(query, f.Name) || !regexp.MustCompile(`\.`+f.Name+`\b|"`+f.Name+`"|[{,]\s*`+f.Name+`\s*[,}:]`).MatchString(query)
	})
}

// Diffs is the record of `diff`.
var Diffs = fields.Table[changes.File]{
	fields.String("path", fields.PathKind, func(f changes.File) string { return f.Path }),
	fields.String("change", fields.WordKind, func(f changes.File) string { return string(f.Change) }),
	fields.Int("lines_added", func(f changes.File) int { return f.Added }),
	fields.Int("lines_removed", func(f changes.File) int { return f.Removed }),
	fields.String("diff", fields.TextKind, changes.File.String),
	fields.String("run", fields.PathKind, func(f changes.File) string { return f.RunID }),
}

// ChangedFiles is the record of `tools --changed`.
var ChangedFiles = fields.Via(Diffs.Pick("path", "change", "run"), func(f dedup.FileChange) changes.File { return changes.File{FileChange: f} })

// A Speech is a whole message or thought.
type Speech struct {
	*dedup.Event // the event that ended the message or thought
	Text         string
}

// Thoughts is the record of a thought in `text --thinking`.
var Thoughts = fields.Table[Speech]{
	fields.String("source", fields.PathKind, func(s Speech) string { return s.Input.Name }),
	fields.String("session_id", fields.NameKind, func(s Speech) string { return s.Run.SessionID }),
	fields.String("text", fields.TextKind, func(s Speech) string { return s.Text }),
	fields.JSON("thinking", func(Speech) []byte { return []byte("true") }),
	fields.String("run", fields.PathKind, func(s Speech) string { return s.Run.ID }),
}

// Messages is the record of a message in `text`.
var Messages = Thoughts.Without("thinking")
