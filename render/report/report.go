// Package report tells a reviewer what an agent was asked, whether it worked and
// what it changed, as Markdown to post or as a web page to share.
//
// Nothing from the stream is trusted. Messages are parsed and written anew, and
// all other text is escaped. Secrets are not masked here: do that beforehand.
package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/rawjson"
	"github.com/cstream/cstream/internal/runpath"
	"github.com/cstream/cstream/usage"
)

// Options say what a report holds. The zero value is ready to use.
type Options struct {
	// Full shortens no message, output or diff, and gives Markdown the whole
	// transcript, which HTML always has.
	Full bool
	Zone *time.Location // for dates and times; nil is UTC
	// Trouble says in a few words what went wrong that the runs do not tell, such as
	// "the time ran out", and Reasons say more. They open the report, in which no run is then
	// said to have succeeded.
	Trouble string
	Reasons []string
	// Masked says that the runs have been. A page with *** in it then says what that means.
	Masked bool
}

// A starWatch notes whether a page has had a masked secret so far.
type starWatch struct {
	io.Writer
	seen bool
}

func (w *starWatch) Write(p []byte) (int, error) {
	w.seen = w.seen || bytes.Contains(p, []byte("***")) || bytes.Contains(p, []byte(`\*\*\*`))
	return w.Writer.Write(p)
}

// A report is what both formats tell. Fields are exported for the template.
type report struct {
	Unlisted []string // the verdicts of the runs that have no room
	Runs     []*run
	Trouble  string
	Reasons  []string

	// These are shown for several runs.
	Totals  string
	Columns []string // of their table, after each one's number, verdict and task
}

// A run is what both formats tell of one run. Prompt, Answer and Error are as
// the stream gave them. Its other strings are printable and short, but not escaped.
// Fields are exported for the template.
type run struct {
	Number int
	verdict
	Title, Model                string
	LastProse                   string // what the process printed last, if the run died
	Prompt, Error               string
	Answer, AnswerHeading       string
	StillRunning                string
	FilesHeading, FilesNote     string
	Started, Time, Tokens, Cost string   // empty if unknown
	Place                       string   // what tells it from other runs of the same task
	Figures                     string   // the run in one line
	Cells                       []string // under the report's Columns
	Details                     []detail
	Files                       []file
	Steps                       []step  // without the calls of subagents
	Calls                       []*call // with them
	Problems                    []*call
	record                      usage.PricedRun
}

type detail struct{ Name, Value string }

type file struct {
	Path, Note     string
	Added, Removed int
	Diff           block
}

// ErrNoSteps means that a run's events did not pass through dedup.Collect with
// dedup.KeepSteps, so its report would lack its answer, files or calls.
var ErrNoSteps = errors.New("a report needs runs from dedup.Collect(events, dedup.KeepSteps)")

// newReport tells only the verdict of a run that has no room, after that many which went
// well or that many others.
func newReport(records []usage.PricedRun, o Options, room int) (report, error) {
	var p report
	seen := map[bool]int{} // by whether they went well
	for i, record := range records {
		if record.Transcript == nil || !record.Transcript.Kept.Has(dedup.KeepSteps) {
			return p, ErrNoSteps
		}
		if seen[wentWell(record.Run)]++; seen[wentWell(record.Run)] > room {
			p.Unlisted = append(p.Unlisted, verdictOf(record.Run, o.Trouble != "").Verdict)
			continue
		}
		p.Runs = append(p.Runs, newRun(record, i+1, o))
	}
	if o.Trouble != "" {
		p.Trouble = label(strings.ToUpper(o.Trouble[:1]) + o.Trouble[1:])
	}
	for _, reason := range o.Reasons {
		if !strings.EqualFold(reason, o.Trouble) {
			for _, record := range records {
				reason = strings.ReplaceAll(reason, record.Input.Name, shortName(record.Input.Name))
			}
			p.Reasons = append(p.Reasons, label(reason))
		}
	}
	p.Totals = p.totals(records)
	p.addColumns()
	p.tellApart()
	return p, nil
}

func newRun(record usage.PricedRun, number int, o Options) *run {
	transcript := record.Transcript
	r := &run{
		Number:       number,
		verdict:      verdictOf(record.Run, o.Trouble != ""),
		Model:        label(record.Model),
		Prompt:       strings.TrimSpace(record.Prompt),
		Error:        plainError(strings.TrimSpace(record.Error)),
		StillRunning: label(strings.Join(record.Background, ", ")),
		Time:         display.Elapsed(record.Elapsed().Get()),
		Files:        changedFiles(transcript),
		record:       record,
	}
	if record.Status == dedup.RunUnfinished && !strings.Contains(record.Error, record.LastProse) {
		r.LastProse = record.LastProse
	}
	r.Title = cmp.Or(title(r.Prompt), cmp.Or(record.Agent.Title, "Agent")+" run")
	r.FilesHeading, r.FilesNote = aboutFiles(record.Run)
	r.AnswerHeading, r.Answer = lastWords(transcript)
	if r.Answer == strings.TrimSpace(record.Error) { // an agent may give its failure as a message too
		r.Answer = ""
	}
	r.addSteps(transcript.Steps)
	if !record.StartedAt.IsZero() {
		r.Started = record.StartedAt.In(cmp.Or(o.Zone, time.UTC)).Format("2006-01-02 15:04 MST")
	}
	atLeast := ""
	if record.Usage.Incomplete {
		atLeast = "at least "
	}
	if record.Tokens != nil {
		r.Tokens = atLeast + display.Thousands(record.Tokens.Total())
	}
	if record.Cost != nil {
		r.Cost = atLeast + display.Dollars(record.Cost.Exact())
	}
	r.Figures, r.Details = r.figures(), r.details()
	return r
}

// plainError puts the message of a server's JSON in the place of that JSON.
func plainError(text string) string {
	start, end := strings.IndexByte(text, '{'), strings.LastIndexByte(text, '}')+1
	if start < 0 || end <= start {
		return text
	}
	body := new(rawjson.Tree).Parse([]byte(text[start:end]))
	if message := body.Get("error").Get("message").Or(body.Get("message")).Or(body.Get("detail")).Or(body.Get("error")); message.IsString() {
		return text[:start] + message.String() + text[end:]
	}
	return text
}

// shortName leaves out the folders of an absolute path, which tell a reader only of its author.
func shortName(log string) string {
	if runpath.IsAbsolute(log) {
		return log[strings.LastIndexAny(log, `/\`)+1:]
	}
	return log
}

// lastWords returns the answer, or else the last message, and what to call it.
func lastWords(t *dedup.Transcript) (heading, text string) {
	if t.Answer != "" {
		return "Answer", t.Answer
	}
	for _, s := range slices.Backward(t.Steps) {
		if s.Message != "" {
			return "Last message", s.Message
		}
	}
	return "", ""
}

// aboutFiles says what the list of files is. Other writers cannot be told from the agent.
func aboutFiles(r *dedup.Run) (heading, note string) {
	heading = "Changed files"
	if r.SawDisk() {
		heading = "Files changed during the run"
	}
	switch {
	case r.Record != nil && r.Record.LookFailed:
		note = "This list may be of edits only. Changes on disk were not recorded: " + label(r.Record.Unrecorded) + "."
	case r.ListsEditsOnly():
		note = "This list is of edits only. What commands changed was not recorded."
	}
	return heading, note
}

func changedFiles(t *dedup.Transcript) (files []file) {
	for _, f := range t.Changes {
		f.Path = strings.TrimPrefix(f.Path, "./") // as in ./~/a
		note, diff := string(f.Change), dedup.Diff{}
		isOutside := runpath.IsAbsolute(f.Path)
		if isOutside && t.Cwd != "" {
			note += ", outside the run's folder"
		}
		if !f.HasContent() || isOutside && t.Cwd == "" {
			note += ", " + cmp.Or(label(f.Lacks), "content unknown")
		} else if diff = f.Diff(); diff == (dedup.Diff{}) {
			continue
		}
		if diff.IsBinary {
			note += ", binary"
		}
		if f.Change == wire.Modified && f.BeforeMode != f.AfterMode && f.BeforeMode != "" {
			note += ", mode " + f.BeforeMode + " to " + f.AfterMode
		}
		files = append(files, file{label(f.Path), note, diff.Added, diff.Removed, block{diffBlock, diff.Text()}})
	}
	return files
}

func (r *run) figures() string {
	files, calls, tokens := "", "", ""
	if len(r.Files) > 0 {
		files = display.Count(len(r.Files), "file") + " changed"
	}
	if len(r.Calls) > 0 {
		calls = display.Count(len(r.Calls), "call")
	}
	counts := map[string]int{}
	for _, c := range r.Problems {
		counts[c.Problem]++
	}
	for _, problem := range []string{failed, denied, unfinished, leftRunning, unknownOutcome} {
		if counts[problem] > 0 {
			calls += ", " + display.Thousands(counts[problem]) + " " + problem
		}
	}
	if r.Tokens != "" {
		tokens = r.Tokens + " tokens"
	}
	return dotted(files, calls, r.Time, tokens, r.Cost)
}

func (r *run) details() []detail {
	record := r.record
	details := []detail{{"Agent", record.Agent.Title}, {"Model", r.Model}, {"Started", r.Started}, {"Folder", label(record.Cwd)}}
	if own := record.Record; own != nil {
		details = append(details, detail{"Repository", label(own.Repo)}, detail{"Branch", label(own.Branch)}, detail{"Commit", label(own.Commit)})
	}
	for _, share := range record.Models[:min(len(record.Models), 10)] {
		t := share.Tokens
		text := fmt.Sprintf("%s input, %s output, %s read from cache, %s written to cache",
			display.Thousands(t.Input), display.Thousands(t.Output), display.Thousands(t.CacheRead), display.Thousands(t.CacheWrite))
		if len(record.Models) > 1 {
			text = dotted(label(share.Model), text)
		}
		details = append(details, detail{"Tokens", text})
	}
	details = append(details, detail{"Session", label(record.SessionID)}, detail{"Run", label(shortName(record.ID))})
	return slices.DeleteFunc(details, func(d detail) bool { return d.Value == "" })
}
