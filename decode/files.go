package decode

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/filetype"
	"github.com/cstream/cstream/internal/pipe"
)

// Files turns the names of files and folders into inputs. The zero value is ready to use.
type Files struct {
	Stdin io.Reader // what "-" stands for; nil is os.Stdin
	// IdleTimeout, unless it is 0, stops the reading with ErrIdle when a pipe has been silent
	// for this long.
	IdleTimeout time.Duration
	// Passed, if set, is called for each file in a folder that is skipped because its extension is
	// .json or .log, although its content begins like an agent's stream.
	Passed func(name string)
}

// Inputs returns an input for each named file. A folder stands for its .ndjson and .jsonl files, gzipped
// or not, at any depth and in order of name. A name of the form FILE:LINE makes package dedup yield only
// the run that begins on that line of FILE. If a file has that whole name, it is read instead.
//
// A file that cannot be read gives an error when the Decoder reaches it, and does not affect
// the other inputs. When ctx ends, reading stops with an *Abort.
func (f Files) Inputs(ctx context.Context, names ...string) (inputs []Input) {
	for i, name := range names {
		if name == "-" {
			if !slices.Contains(names[:i], "-") { // stdin can be read only once
				inputs = append(inputs, f.stdin(ctx))
			}
			continue
		}
		info, err := os.Stat(name)
		switch {
		case err != nil:
			in, ok := f.singleRun(ctx, name)
			if !ok {
				in = failingInput(name, err)
			}
			inputs = append(inputs, in)
		case info.IsDir():
			found := f.folder(ctx, name, map[string]bool{})
			if len(found) == 0 {
				found = []Input{failingInput(name, ErrEmptyFolder)}
			}
			inputs = append(inputs, found...)
		default:
			inputs = append(inputs, f.file(ctx, name, info))
		}
	}
	return inputs
}

// singleRun returns the input for a name of the form FILE:LINE.
func (f Files) singleRun(ctx context.Context, name string) (in Input, ok bool) {
	colon := max(0, strings.LastIndexByte(name, ':'))
	line, err := strconv.Atoi(strings.TrimPrefix(name[colon:], ":"))
	if err != nil || line < 1 {
		return in, false
	}
	info, err := os.Stat(name[:colon])
	if err != nil || info.IsDir() {
		return in, false
	}
	in = f.file(ctx, name[:colon], info)
	in.OnlyRun = line
	return in, true
}

// folder returns the inputs under a folder. It follows symbolic links, but enters no folder
// twice.
func (f Files) folder(ctx context.Context, name string, entered map[string]bool) (inputs []Input) {
	resolved, err := filepath.Abs(name)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return []Input{failingInput(name, err)}
	}
	if entered[resolved] {
		return nil
	}
	entered[resolved] = true
	entries, err := os.ReadDir(name)
	if err != nil {
		inputs = append(inputs, failingInput(name, err))
	}
	var paths []string
	for _, entry := range entries {
		switch path := filepath.Join(name, entry.Name()); {
		case !entry.Type().IsRegular() || isStream(path):
			paths = append(paths, path)
		case f.Passed != nil && hasExtension(path, ".json", ".log") && beginsLikeStream(path):
			f.Passed(path)
		}
	}
	infos, errs := statAll(paths)
	inputs = slices.Grow(inputs, len(paths))
	for i, path := range paths {
		switch info, err := infos[i], errs[i]; {
		case err != nil && (isStream(path) || !errors.Is(err, fs.ErrNotExist)):
			inputs = append(inputs, failingInput(path, err))
		case err == nil && info.IsDir():
			inputs = append(inputs, f.folder(ctx, path, entered)...)
		case err == nil && isStream(path) && filetype.IsRegular(info):
			inputs = append(inputs, f.file(ctx, path, info))
		}
	}
	return inputs
}

// statAll calls os.Stat for each path, on several goroutines if there are many paths.
func statAll(paths []string) ([]fs.FileInfo, []error) {
	infos, errs := make([]fs.FileInfo, len(paths)), make([]error, len(paths))
	perGoroutine := max(256, len(paths)/8)
	var wg sync.WaitGroup
	for start := 0; start < len(paths); start += perGoroutine {
		wg.Go(func() {
			for i := start; i < min(start+perGoroutine, len(paths)); i++ {
				infos[i], errs[i] = os.Stat(paths[i])
			}
		})
	}
	wg.Wait()
	return infos, errs
}

func isStream(name string) bool { return hasExtension(name, ".ndjson", ".jsonl") }

// hasExtension reports whether name has one of the extensions, ignoring case and a final .gz.
func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")))
}

// beginsLikeStream reports whether an agent's event is found near the start of a file.
func beginsLikeStream(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // it was only read
	d := NewDecoder(io.LimitReader(file, 32<<10))
	d.Omit = wire.OmitAll
	for ev, err := range d.Events() {
		if err == nil && (ev.Kind == wire.Init || ev.Kind == wire.Result) {
			return true
		}
	}
	return false
}

func failingInput(name string, err error) Input {
	return Input{Input: wire.Input{Name: name}, Open: func() (io.ReadCloser, error) { return nil, err }}
}

func (f Files) file(ctx context.Context, name string, info fs.FileInfo) Input {
	return f.input(ctx, name, info, func() (io.ReadCloser, error) { return os.Open(name) })
}

func (f Files) stdin(ctx context.Context) Input {
	stdin := f.Stdin
	if stdin == nil {
		stdin = os.Stdin
	}
	file, isFile := stdin.(*os.File)
	if !isFile {
		return f.input(ctx, "-", nil, func() (io.ReadCloser, error) { return io.NopCloser(stdin), nil })
	}
	info, err := file.Stat()
	if err != nil {
		return failingInput("-", err)
	}
	return f.input(ctx, "-", info, func() (io.ReadCloser, error) { return nopCloseFile{file}, nil })
}

// nopCloseFile wraps stdin, which is not ours to close.
type nopCloseFile struct{ *os.File }

func (nopCloseFile) Close() error { return nil }

func (f Files) input(ctx context.Context, name string, info fs.FileInfo, open func() (io.ReadCloser, error)) Input {
	in := Input{Input: wire.Input{Name: name, IsRegularFile: info != nil && filetype.IsRegular(info)}, File: info}
	in.Open = func() (io.ReadCloser, error) {
		if !in.IsRegularFile {
			return f.openPipe(ctx, open), nil
		}
		r, err := open()
		return regularFile{r, ctx}, err
	}
	return in
}

// A regularFile checks its context before each read. That is enough to stop it, since a read
// of a regular file never waits for a writer.
type regularFile struct {
	io.ReadCloser
	ctx context.Context
}

func (r regularFile) Read(p []byte) (int, error) {
	if r.ctx.Err() != nil {
		return 0, Stopped(context.Cause(r.ctx))
	}
	return r.ReadCloser.Read(p)
}

// A pipeInput reads a pipe. Once its context ends, it returns the data that had already
// arrived, and then an Abort.
type pipeInput struct {
	*pipe.Reader
	ctx context.Context
}

func (f Files) openPipe(ctx context.Context, open func() (io.ReadCloser, error)) pipeInput {
	ctx, stop := context.WithCancelCause(ctx)
	r := pipe.Open(open)
	context.AfterFunc(ctx, r.Finish)
	r.OnClose = func() { stop(nil) }
	if f.IdleTimeout > 0 {
		r.OnWait = func(_, silence time.Duration) {
			if silence >= f.IdleTimeout {
				stop(IdleError(f.IdleTimeout))
			}
		}
	}
	return pipeInput{r, ctx}
}

func (r pipeInput) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && r.ctx.Err() != nil {
		err = Stopped(context.Cause(r.ctx))
	}
	return n, err
}
