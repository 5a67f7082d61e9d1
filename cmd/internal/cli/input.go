package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cstream/cstream/cmd/internal/console"
	"github.com/cstream/cstream/cmd/internal/gate"
	"github.com/cstream/cstream/cmd/internal/job"
	"github.com/cstream/cstream/cmd/internal/logfile"
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/agent"
	"github.com/cstream/cstream/internal/filetype"
)

// An input reads a source, and copies it to the --log file if there is one.
type input struct {
	source
	env   *Env
	flags *flags
	judge *verdict.Judge
	gates *gate.Gates

	needsDisk      bool // some handler needs the changes on disk
	recordsVerdict bool
	outputs        []*job.File // the files of --patch, --report and --github

	// These are set by open.
	decoder   *decode.Decoder
	log       *logfile.Log   // nil if there is none
	process   *agent.Process // nil unless the source is a child
	size      int64          // the total size of the files, or 0 if it is unknown
	bytesRead atomic.Int64

	closing sync.Once
	logErr  error
}

func (in *input) open(ctx context.Context) error {
	open := in.openFiles
	if in.child != nil {
		open = in.startChild
	}
	if err := open(ctx); err != nil {
		return err
	}
	in.decoder.Verbatim, in.decoder.InTurn = in.flags.verbatim, in.log != nil
	realDir, _ := filepath.EvalSymlinks(in.env.Dir) // after an error it is empty
	for i := range in.decoder.Inputs {
		in.countAndLog(&in.decoder.Inputs[i])
		in.decoder.Inputs[i].Dir, in.decoder.Inputs[i].RealDir = in.env.Dir, realDir
	}
	// Parallel decoding does not help with an agent, which prints slowly, or with a small file,
	// which is done before the workers start. With more than a few workers, the views are the
	// bottleneck.
	if isSmall := 0 < in.size && in.size < 256<<10; !isSmall && !in.isAgent() {
		in.decoder.Workers = min(runtime.GOMAXPROCS(0), 8)
	}
	return nil
}

func (in *input) isAgent() bool { return in.child != nil && in.child.Agent() != nil }

func (in *input) openFiles(ctx context.Context) error {
	var skipped []string
	inputs := decode.Files{
		Stdin: in.env.Stdin, IdleTimeout: in.flags.idleTimeout,
		Passed: func(name string) { skipped = append(skipped, name) },
	}.Inputs(ctx, in.files...)
	if skipped = slices.DeleteFunc(skipped, func(name string) bool { return slices.Contains(in.files, name) }); len(skipped) > 0 {
		in.judge.Stderr.SayCount("did not read ", len(skipped), ".json or .log file", " with a stream, such as "+skipped[0]+
			"; only the .ndjson and .jsonl files of a folder are read, so name any other file yourself")
	}
	in.decoder = &decode.Decoder{Inputs: inputs}
	output, hasPipe := statOf(in.env.Stdout), false
	var files []fs.FileInfo
	for i, file := range inputs {
		files = append(files, file.File)
		hasPipe = hasPipe || !file.IsRegularFile && file.File != nil
		if !file.IsRegularFile {
			continue
		}
		in.size += file.File.Size()
		if os.SameFile(file.File, output) {
			inputs[i].Open = func() (io.ReadCloser, error) {
				return nil, errors.New("it is also the output, so reading it would never end")
			}
		}
	}
	if hasPipe {
		in.size = 0
	}
	for _, file := range in.outputs {
		if err := file.CheckDistinct(files...); err != nil {
			return err
		}
	}
	return in.openLog(files...)
}

// statOf returns w's FileInfo, or nil if w is not a file.
func statOf(w io.Writer) fs.FileInfo {
	file, _ := w.(*os.File)
	info, _ := file.Stat()
	return info
}

func (in *input) openLog(inputs ...fs.FileInfo) (err error) {
	if in.flags.log != "" {
		in.log, err = logfile.Open(in.flags.log, in.env.Now(), inputs, statOf(in.env.Stdout))
	}
	return err
}

func (in *input) startChild(ctx context.Context) error {
	c := *in.child
	if err := cmp.Or(in.checkTree(), in.openLog(statOf(c.Stdin))); err != nil {
		return cmp.Or(err, in.closeLog())
	}
	c.Record, c.Redact = in.recordOptions(), in.judge.Stderr.Mask
	if in.log != nil {
		c.Log = in.log
	}
	j := in.judge
	j.Child, j.Agent, j.ChildStderr = "command", c.Agent(), j.Stderr.ForChild()
	if j.Agent != nil {
		j.Child = "agent"
	}
	c.Stderr = j.ChildStderr
	in.warnOfUnreadStdin()
	var err error
	in.process, err = agent.Start(ctx, c)
	if err != nil {
		return startError(cmp.Or(err, in.closeLog()), &c)
	}
	in.decoder = in.process.Decoder()
	return nil
}

func (in *input) checkTree() error {
	if tree := in.flags.tree; tree != "" && tree != "none" {
		if info, err := os.Stat(tree); err != nil || !info.IsDir() {
			return errors.New("--tree " + tree + " is not a folder")
		}
	}
	return nil
}

// isRecorded reports whether cstream adds its own lines to the stream. It always does so for an agent
// that it starts. For any other command, it does so only with --tree DIR or --check.
func (in *input) isRecorded() bool {
	f := in.flags
	return in.isAgent() || in.child != nil && (f.tree != "" && f.tree != "none" || f.checks != nil)
}

// recordOptions says what cstream is to record about the child's runs. It returns nil if nothing is
// recorded.
func (in *input) recordOptions() *agent.Record {
	if !in.isRecorded() {
		return nil
	}
	tree := in.flags.tree
	r := &agent.Record{NoTree: tree == "none" || !in.needsDisk && in.log == nil, Skip: append(in.outputInfos(), statOf(in.env.Stdout), statOf(in.env.Stderr))}
	r.VerdictFollows = in.recordsVerdict
	if in.gates.Only != nil {
		r.EntersIgnored = in.gates.GuardsFolder
	}
	if tree != "none" {
		r.Tree = tree
	}
	if in.log != nil {
		r.Skip = append(r.Skip, in.log.Stat())
	}
	return r
}

func startError(err error, c *agent.Config) error {
	var signal *agent.SignalError
	switch {
	case errors.As(err, &signal):
		return &exitError{status: verdict.Signal + int(signal.Signal), err: errors.New("interrupted before the run began")}
	case !errors.Is(err, exec.ErrNotFound) && !errors.Is(err, fs.ErrNotExist):
		return &exitError{status: verdict.CannotRun, err: err}
	case c.Program == "":
		first := decode.Agents()[0]
		err = fmt.Errorf("found no %s on PATH or in its usual install folder; install %s, or name an agent with --agent", strings.Join(first.Programs, " or "), first.Title)
	}
	return &exitError{status: verdict.NotFound, err: err}
}

// countAndLog wraps a stream so that its bytes are counted and copied to the log. A child's output
// is only counted, since package agent logs it.
func (in *input) countAndLog(stream *decode.Input) {
	open := stream.Open
	stream.Open = func() (io.ReadCloser, error) {
		r, err := open()
		if err != nil {
			return nil, err
		}
		r = countingReader{r, &in.bytesRead}
		if in.log != nil && in.process == nil {
			r = in.log.Tee(r)
		}
		return r, nil
	}
}

type countingReader struct {
	io.ReadCloser
	bytes *atomic.Int64
}

func (c countingReader) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	c.bytes.Add(int64(n))
	return n, err
}

// warnOfUnreadStdin warns, once, if stdin holds data that nothing will read. It is called both
// before and after the run, since the program that writes to stdin may start later than cstream.
func (in *input) warnOfUnreadStdin() {
	if stdin := in.env.stdinFile(); in.ignoresStdin && stdin != nil && console.HasData(stdin) {
		in.ignoresStdin = false
		in.judge.Stderr.Say("stdin has data that cstream will not read; add -p - to make it part of the prompt")
	}
}

// hasOtherOutput reports whether there is a job file or a working log. If so, reading continues
// after stdout has closed.
func (in *input) hasOtherOutput() bool { return in.outputs != nil || in.log != nil && in.log.Works() }

// writesToPipe reports whether the log or a job file is a pipe or a device, where a write can
// block.
func (in *input) writesToPipe() bool {
	infos := in.outputInfos()
	if in.log != nil {
		infos = append(infos, in.log.Stat())
	}
	return slices.ContainsFunc(infos, func(info fs.FileInfo) bool { return !filetype.IsRegular(info) })
}

// childHandler returns the handler that waits for the child, and reports its failure. The handler sets
// ReadsToEnd, so that a run which costs money is not cut short when a view finishes early.
func (in *input) childHandler() loop.Handler {
	if in.child == nil {
		return loop.Handler{}
	}
	return loop.Handler{ReadsToEnd: true, Judges: true, End: func() error {
		err := in.process.Wait()
		in.judge.ChildStderr.End()
		in.judge.ChildEnded(err)
		in.warnOfUnreadStdin()
		return nil
	}}
}

// logHandler returns the handler that closes the log, and reports its failure.
func (in *input) logHandler() loop.Handler {
	return loop.Handler{
		ReadsToEnd: in.flags.log != "",
		End: func() error {
			in.close()
			if in.log != nil && in.log.SavedAs != "" {
				in.judge.Stderr.Say("the run replaced the log with another file, so cstream appended the run to that file; the original log is saved as " + in.log.SavedAs)
			}
			if in.logErr != nil {
				in.judge.Report(verdict.Unusable, in.logErr.Error())
			}
			return nil
		},
	}
}

// close waits for the child and closes the log. It is safe to call more than once.
func (in *input) close() {
	in.closing.Do(func() {
		if in.process != nil {
			_ = in.process.Wait() // childHandler reports the error
		}
		in.logErr = in.closeLog()
	})
}

// isStarting reports whether the child is an agent that has printed nothing yet. It is false for
// other commands, where a status line could hide a password prompt.
func (in *input) isStarting() bool { return in.isAgent() && in.bytesRead.Load() == 0 }

func (in *input) closeLog() error {
	if in.log == nil {
		return nil
	}
	return in.log.Close()
}

// progress returns the status line that says how much has been read. It is empty for the first
// second.
func (in *input) progress(elapsed time.Duration) string {
	const megabyte = 1e6
	switch read := in.bytesRead.Load(); {
	case read == 0, elapsed < time.Second:
		return ""
	case read > in.size:
		return fmt.Sprintf("reading: %.1f MB", float64(read)/megabyte)
	default:
		return fmt.Sprintf("reading: %d%% of %.1f MB", 100*read/in.size, float64(in.size)/megabyte)
	}
}
