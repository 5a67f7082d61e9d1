// Package report writes a report that tells a reviewer what an agent was asked, whether it succeeded and
// what it changed. Call [Markdown] for text to post on a pull request, or [HTML] for a web page to
// share.
//
// Both functions take finished runs with their transcripts. To get the runs from a sequence of events:
//
//	var ledger usage.Ledger
//	runs := slices.Collect(ledger.Records(dedup.Collect(events, dedup.KeepSteps)))
//	err := report.Markdown(os.Stdout, runs, report.Options{})
//
// Nothing from the stream is trusted. The agent's messages are parsed as Markdown and rewritten without
// HTML or images, and all other text is escaped.
//
// This package does not mask secrets. To mask them, pass the events through
// [github.com/cstream/cstream/render/mask.Masker.Events] before you collect them.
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
	"unicode"
	"unicode/utf8"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/rawjson"
	"github.com/cstream/cstream/internal/runpath"
	"github.com/cstream/cstream/usage"
)

// Options say what a report holds. The zero value is ready to use.
type Options struct {
	// Full turns off the shortening of messages, outputs and diffs. It also adds the whole
	// transcript to Markdown. HTML always has the transcript.
	Full bool
	Zone *time.Location // for dates and times; nil is UTC
	// Trouble briefly names a problem that the runs themselves do not show, such as "the time ran out".
	// Reasons give the details. If Trouble is set, the report opens with Trouble and Reasons, and does
	// not call any run a success.
	Trouble string
	Reasons []string
	// Masked says that the caller has masked the secrets in the runs. A report that contains *** then
	// explains what the stars mean. Setting Masked does not mask anything.
	Masked bool
}

// A maskDetector is a Writer that notes whether a masked secret has been written.
type maskDetector struct {
	io.Writer
	seen bool
}

func (w *maskDetector) Write(p []byte) (int, error) {
	w.seen = w.seen || bytes.Contains(p, []byte("***")) || bytes.Contains(p, []byte(`\*\*\*`))
	return w.Writer.Write(p)
}

// A report is the content that Markdown and HTML share. Fields are exported for the template.
type report struct {
	unlisted []string // the verdicts of the runs that there is no room to list
	Runs     []*run
	Trouble  string
	Reasons  []string

	// These are shown for several runs.
	Totals  string
	Columns []string // the optional columns of the table of runs, such as Tokens and Cost
}

// A run is the content of the report on one run. Prompt, Answer, Error, LastProse and CheckOutput may be
// long and may hold control characters. The other strings are printable and short, but not escaped.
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
	Place                       string   // folder or branch, model and ID, to distinguish runs of the same task
	Log, Reason                 string   // where the run is saved, and the first thing that went wrong
	Figures                     []figure // the run in one line
	Cells                       []string // under the report's Columns
	Objections                  []string // the failure messages of the gates, the schema and the checks
	CheckOutput                 string   // the output of the check that failed
	Details                     []detail
	Files                       []file
	Steps                       []step  // without the calls of subagents
	Calls                       []*call // including the calls of subagents
	Problems                    []*call
	priced                      usage.PricedRun
}

// A figure is one item in a run's summary line, such as "3 files changed". Lead is the separator before
// it. In HTML, the figure links to the named Section of the run, if Section is set.
type figure struct{ Lead, Text, Section string }

type detail struct{ Name, Value string }

type file struct {
	Path, Note     string
	Added, Removed int
	Diff           block
}

// ErrNoSteps is returned by [Markdown] and [HTML] if a run's events did not pass through [dedup.Collect]
// with [dedup.KeepSteps]. The report would otherwise lack the run's answer, files or calls.
var ErrNoSteps = errors.New("a report needs runs from dedup.Collect(events, dedup.KeepSteps)")

// newReport builds the report's content. room limits the number of runs that went well and, separately,
// the number of other runs. For a run beyond the limit, only the verdict is kept.
func newReport(runs []usage.PricedRun, o Options, room int) (report, error) {
	var p report
	seen := map[bool]int{} // how many runs went well (true) and how many did not (false)
	for i, priced := range runs {
		if priced.Transcript == nil || !priced.Transcript.Kept.Has(dedup.KeepSteps) {
			return p, ErrNoSteps
		}
		isGood := wentWell(priced.Run)
		seen[isGood]++
		if seen[isGood] > room {
			p.unlisted = append(p.unlisted, verdictOf(priced.Run, o.Trouble != "").Verdict)
			continue
		}
		p.Runs = append(p.Runs, newRun(priced, i+1, o))
	}
	if o.Trouble != "" {
		first, size := utf8.DecodeRuneInString(o.Trouble)
		p.Trouble = shortLine(string(unicode.ToUpper(first)) + o.Trouble[size:])
	}
	for _, reason := range o.Reasons {
		if !strings.EqualFold(reason, o.Trouble) {
			for _, priced := range runs {
				reason = strings.ReplaceAll(reason, priced.Input.Name, shortName(priced.Input.Name))
			}
			p.Reasons = append(p.Reasons, shortLine(reason))
		}
	}
	p.Totals = p.totals(runs)
	p.addColumns()
	p.distinguishRuns()
	return p, nil
}

func newRun(priced usage.PricedRun, number int, o Options) *run {
	transcript := priced.Transcript
	r := &run{
		Number:       number,
		verdict:      verdictOf(priced.Run, o.Trouble != ""),
		Model:        shortLine(priced.Model),
		Prompt:       strings.TrimSpace(priced.Prompt),
		Error:        plainError(strings.TrimSpace(priced.Error)),
		StillRunning: shortLine(strings.Join(priced.Background, ", ")),
		Time:         display.Elapsed(priced.Elapsed().Get()),
		Files:        changedFiles(transcript),
		priced:       priced,
	}
	if priced.Status == dedup.RunUnfinished && !strings.Contains(priced.Error, priced.LastProse) {
		r.LastProse = priced.LastProse
	}
	verdict := priced.Verdict()
	for _, problem := range verdict.Problems {
		r.Objections = append(r.Objections, shortLine(problem))
	}
	if check := verdict.FailedCheck(); check != nil {
		r.CheckOutput = display.WithoutColors(check.Output)
	}
	r.Title, r.Log, r.Reason = titleOf(priced.Run), shortLine(shortName(priced.ID)), shortLine(plainError(priced.Problem()))
	r.FilesHeading, r.FilesNote = aboutFiles(priced.Run)
	r.AnswerHeading, r.Answer = answerOrLastMessage(transcript)
	if r.Answer == strings.TrimSpace(priced.Error) { // an agent may repeat its error as a message; show it only once
		r.Answer = ""
	}
	r.addSteps(transcript.Steps)
	if !priced.StartedAt.IsZero() {
		r.Started = priced.StartedAt.In(cmp.Or(o.Zone, time.UTC)).Format("2006-01-02 15:04 MST")
	}
	if priced.Tokens != nil {
		r.Tokens = display.Doubts(false, priced.IsPartial(), "at least ") + display.Thousands(priced.Tokens.Total())
	}
	if priced.Cost != nil {
		r.Cost = display.Doubts(priced.Basis == usage.FromList, priced.IsPartial(), "at least ") + display.Dollars(priced.Cost.Exact())
	}
	r.Figures, r.Details = r.figures(), r.details()
	return r
}

// plainError replaces a server's JSON error within text by the message that the JSON holds.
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

// shortName drops the folders of an absolute path, which describe only the author's machine.
func shortName(log string) string {
	if runpath.IsAbsolute(log) {
		return baseName(log)
	}
	return log
}

// baseName returns the last element of a Unix or Windows path.
func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// answerOrLastMessage returns the run's answer, or else its last message, with a heading for it.
func answerOrLastMessage(t *dedup.Transcript) (heading, text string) {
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

// aboutFiles returns the heading of the list of files, and a note if the list may be incomplete.
// Changes seen on disk get a vaguer heading, because another program may have made them.
func aboutFiles(r *dedup.Run) (heading, note string) {
	heading = "Changed files"
	if r.SawDisk() {
		heading = "Files changed during the run"
	}
	switch {
	case r.Record != nil && r.Record.LookFailed:
		note = "The list of files may show only the agent's own edits. Changes on disk were not recorded: " + shortLine(r.Record.Unrecorded) + "."
	case r.ListsEditsOnly():
		note = "Only the agent's own edits are listed. What its commands changed was not recorded."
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
			note += ", " + cmp.Or(shortLine(f.Lacks), "content unknown")
		} else if diff = f.Diff(); diff == (dedup.Diff{}) {
			continue
		}
		if diff.IsBinary {
			note += ", binary"
		}
		if f.Change == wire.Modified && f.BeforeMode != f.AfterMode && f.BeforeMode != "" {
			note += ", mode " + f.BeforeMode + " to " + f.AfterMode
		}
		files = append(files, file{shortLine(f.Path), note, diff.Added, diff.Removed, block{diffBlock, diff.Text()}})
	}
	return files
}

func (r *run) figures() (figures []figure) {
	add := func(isShown bool, lead, text, section string) {
		if isShown && figures == nil {
			lead = ""
		}
		if isShown {
			figures = append(figures, figure{lead, text, section})
		}
	}
	const dot = " · "
	v, counts := r.priced.Verdict(), map[string]int{}
	add(v.Checks != nil && v.FailedCheck() == nil, dot, display.Count(len(v.Checks), "check")+" passed", "")
	add(len(r.Files) > 0, dot, display.Count(len(r.Files), "file")+" changed", "files")
	add(len(r.Calls) > 0, dot, display.Count(len(r.Calls), "call"), "transcript")
	for _, c := range r.Problems {
		counts[c.Problem]++
	}
	for _, problem := range []string{failed, denied, unfinished, leftRunning, unknownOutcome} {
		add(counts[problem] > 0, ", ", display.Thousands(counts[problem])+" "+problem, "problems")
	}
	add(r.Time != "", dot, r.Time, "")
	add(r.Tokens != "", dot, r.Tokens+" tokens", "")
	add(r.Cost != "", dot, r.Cost, "")
	return figures
}

func (r *run) details() []detail {
	priced := r.priced
	details := []detail{{"Agent", priced.Agent.Title}, {"Model", r.Model}, {"Started", r.Started}, {"Folder", shortLine(priced.Cwd)}}
	if own := priced.Record; own != nil {
		details = append(details, detail{"Repository", shortLine(own.Repo)}, detail{"Branch", shortLine(own.Branch)}, detail{"Commit", shortLine(own.Commit)})
	}
	for _, c := range priced.Verdict().Checks {
		details = append(details, detail{"Check", joinWithDots(shortLine(c.Command), shortLine(cmp.Or(c.Failure, "passed")), display.Elapsed(c.Duration, true))})
	}
	for _, share := range priced.Models[:min(len(priced.Models), 10)] {
		t := share.Tokens
		text := fmt.Sprintf("%s input, %s output, %s read from cache, %s written to cache",
			display.Thousands(t.Input), display.Thousands(t.Output), display.Thousands(t.CacheRead), display.Thousands(t.CacheWrite))
		if len(priced.Models) > 1 {
			text = joinWithDots(shortLine(share.Model), text)
		}
		details = append(details, detail{"Tokens", text})
	}
	if priced.Basis == usage.FromList {
		details = append(details, detail{"Cost", "an estimate at the list prices of " + usage.ListDate()})
	}
	details = append(details, detail{"Session", shortLine(priced.SessionID)}, detail{"Run", r.Log})
	return slices.DeleteFunc(details, func(d detail) bool { return d.Value == "" })
}
