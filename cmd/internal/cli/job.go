package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cstream/cstream/cmd/internal/choose"
	"github.com/cstream/cstream/cmd/internal/job"
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/cmd/internal/view"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/internal/argv"
	"github.com/cstream/cstream/internal/filetype"
	"github.com/cstream/cstream/internal/pipe"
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
			job.GitHub(open("$GITHUB_OUTPUT", outputs, true), s.screen.Stderr, s.judge, s.schema))
	}
	return append(handlers, loop.Handler{ReadsToEnd: true}), err
}

// reportStartFailure writes the job files for a run that could not begin, with err as the reason.
// It returns err, with its exit status.
func (s *session) reportStartFailure(jobs []loop.Handler, err error) error {
	failure := &exitError{status: verdict.Usage, err: err}
	errors.As(err, &failure)
	if jobs != nil && !errors.Is(err, job.ErrClash) {
		s.judge.Add(verdict.Reason{Cause: verdict.CutOff, Status: failure.status, Message: failure.err.Error(), Brief: "the run did not begin"})
		(&loop.Loop{Handlers: jobs, Judge: s.judge, Masker: s.masker, Chooser: &choose.Chooser{Judge: s.judge}}).Run(new(decode.Decoder))
		failure.wroteJob = true
	}
	return failure
}

// emptyJobFiles empties the files of --patch and --report after the command line was refused, so that an
// earlier run's files are not mistaken for this run's. A faulty command line may name an input where an
// output belongs. A file is therefore left alone if it is named twice, is stdin, or looks like a log.
func emptyJobFiles(env *Env, args []string) {
	args = argv.BeforeDashes(args)
	for _, name := range slices.Concat(argv.FlagValues(args, "--patch"), argv.FlagValues(args, "--report")) {
		info, err := os.Stat(name)
		if err != nil || !filetype.IsRegular(info) || os.SameFile(info, statOf(env.stdinFile())) || beginsAsLog(name) {
			continue
		}
		mentions := 0
		for _, arg := range args {
			if _, value, found := strings.Cut(arg, "="); found && strings.HasPrefix(arg, "--") {
				arg = value
			}
			if other, err := os.Stat(arg); err == nil && os.SameFile(info, other) {
				mentions++
			}
		}
		if mentions == 1 {
			_ = os.Truncate(name, 0) // the command is failing already
		}
	}
}

func beginsAsLog(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // it was only read
	start, _ := bufio.NewReader(pipe.Unzip(file)).Peek(len("\ufeff{"))
	return bytes.Contains(start, []byte("{"))
}

func (in *input) outputInfos() (infos []fs.FileInfo) {
	for _, file := range in.outputs {
		infos = append(infos, file.Info)
	}
	return infos
}
