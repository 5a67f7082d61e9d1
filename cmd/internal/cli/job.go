package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cstream/cstream/cmd/internal/choose"
	"github.com/cstream/cstream/cmd/internal/job"
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/cmd/internal/view"
	"github.com/cstream/cstream/decode"
)

// openJob opens the files of --patch, --report and --github, and returns a handler for each.
func (s *session) openJob() (handlers []loop.Handler, err error) {
	f := s.flags
	summary, outputs := s.env.getenv("GITHUB_STEP_SUMMARY"), s.env.getenv("GITHUB_OUTPUT")
	switch {
	case !f.hasJob():
		return nil, nil
	case f.github && (summary == "" || outputs == ""):
		return nil, errors.New("--github needs $GITHUB_STEP_SUMMARY and $GITHUB_OUTPUT, which GitHub Actions sets")
	case s.chooser.Ledger == nil: // as in diff and report, each run counts once and has its price
		if _, err := s.chooseRuns(nil, false); err != nil {
			return nil, err
		}
	}
	open := func(flag, name string, appends bool) *job.File {
		file, openErr := job.Open(flag, name, appends)
		if err = cmp.Or(err, openErr); err == nil {
			log, _ := os.Stat(f.log) // there may be no log, or it may not exist yet
			err = file.CheckDistinct(append(s.in.outputInfos(), log, statOf(s.env.stdinFile()))...)
			s.in.outputs = append(s.in.outputs, file)
		}
		return file
	}
	report := func(file *job.File, format view.Format) loop.Handler {
		return s.forPeople(s.out.Into(file, func(o *view.Output) loop.Handler { return o.Report(format, false) }))
	}
	if f.patch != "" {
		diff := s.out.Into(open("--patch", f.patch, false), func(o *view.Output) loop.Handler { return o.Diff("", s.env.Dir) })
		handlers = append(handlers, s.forScripts(diff), view.WarnOfUnrecorded(s.judge))
	}
	if f.report != "" {
		format := view.Markdown
		if extension := strings.ToLower(filepath.Ext(f.report)); extension == ".html" || extension == ".htm" {
			format = view.HTML
		}
		handlers = append(handlers, report(open("--report", f.report, false), format))
	}
	if f.github {
		handlers = append(handlers, report(open("$GITHUB_STEP_SUMMARY", summary, true), view.Markdown),
			s.forPeople(job.GitHub(open("$GITHUB_OUTPUT", outputs, true), s.screen.Stderr, s.judge, s.schema)))
	}
	return append(handlers, loop.Handler{ReadsToEnd: true}), err
}

// reportStartFailure writes the job files for a run that could not begin, with err as the reason.
// It returns err.
func (s *session) reportStartFailure(jobs []loop.Handler, err error) error {
	failure := &exitError{status: verdict.Usage, err: err}
	errors.As(err, &failure)
	if jobs != nil && !errors.Is(err, job.ErrClash) {
		s.judge.Add(verdict.Reason{Cause: verdict.CutOff, Status: failure.status, Message: failure.err.Error(), Brief: "the run did not begin"})
		(&loop.Loop{Handlers: jobs, Judge: s.judge, Masker: s.masker, Chooser: &choose.Chooser{Judge: s.judge}}).Run(new(decode.Decoder))
	}
	return err
}

func (in *input) outputInfos() (infos []fs.FileInfo) {
	for _, file := range in.outputs {
		infos = append(infos, file.Info)
	}
	return infos
}
