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
	"github.com/cstream/cstream/internal/pipe"
)

// Files makes inputs of the names of files and folders. The zero value is ready
// to use.
type Files struct {
	Stdin io.Reader // what "-" stands for; nil is os.Stdin
	// IdleTimeout, unless 0, ends the reading with ErrIdle once a pipe has kept
	// it waiting for that long.
	IdleTimeout time.Duration
	// Passed, if set, is told of each .json or .log file in a folder that begins like a stream.
	Passed func(name string)
}

// Inputs returns an input for each file. A folder means its .ndjson and .jsonl
// files, gzipped or not, at any depth, by name. FILE:LINE, if no file has that name,
// is for package dedup the one run that begins there. What cannot be read fails in its
// turn, and stops no other. When ctx ends, so does the reading, with an *Abort.
func (f Files) Inputs(ctx context.Context, names ...string) (inputs []Input) {
	for i, name := range names {
		if name == "-" {
			if !slices.Contains(names[:i], "-") { // a second would be empty
				inputs = append(inputs, f.stdin(ctx))
			}
			continue
		}
		info, err := os.Stat(name)
		switch run, isRun := f.run(ctx, name); {
		case err != nil && isRun:
			inputs = append(inputs, run)
		case err != nil:
			inputs = append(inputs, failing(name, err))
		case info.IsDir():
			found := f.folder(ctx, name, map[string]bool{})
			if len(found) == 0 {
				found = []Input{failing(name, ErrEmptyFolder)}
			}
			inputs = append(inputs, found...)
		default:
			inputs = append(inputs, f.file(ctx, name, info))
		}
	}
	return inputs
}

// run returns the input for FILE:LINE.
func (f Files) run(ctx context.Context, name string) (in Input, ok bool) {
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

// folder follows links too, but enters no folder twice.
func (f Files) folder(ctx context.Context, name string, entered map[string]bool) (inputs []Input) {
	resolved, err := filepath.Abs(name)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return []Input{failing(name, err)}
	}
	if entered[resolved] {
		return nil
	}
	entered[resolved] = true
	entries, err := os.ReadDir(name)
	if err != nil {
		inputs = append(inputs, failing(name, err))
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
			inputs = append(inputs, failing(path, err))
		case err == nil && info.IsDir():
			inputs = append(inputs, f.folder(ctx, path, entered)...)
		case err == nil && isStream(path) && info.Mode().IsRegular():
			inputs = append(inputs, f.file(ctx, path, info))
		}
	}
	return inputs
}

// statAll is os.Stat for each path, on several goroutines if they are many.
func statAll(paths []string) ([]fs.FileInfo, []error) {
	infos, errs := make([]fs.FileInfo, len(paths)), make([]error, len(paths))
	share := max(256, len(paths)/8)
	var all sync.WaitGroup
	for start := 0; start < len(paths); start += share {
		all.Go(func() {
			for i := start; i < min(start+share, len(paths)); i++ {
				infos[i], errs[i] = os.Stat(paths[i])
			}
		})
	}
	all.Wait()
	return infos, errs
}

func isStream(name string) bool { return hasExtension(name, ".ndjson", ".jsonl") }

// hasExtension looks past a .gz.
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

func failing(name string, err error) Input {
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
		return failing("-", err)
	}
	return f.input(ctx, "-", info, func() (io.ReadCloser, error) { return unclosed{file}, nil })
}

// unclosed is stdin, which is not ours to close.
type unclosed struct{ *os.File }

func (unclosed) Close() error { return nil }

func (f Files) input(ctx context.Context, name string, info fs.FileInfo, open func() (io.ReadCloser, error)) Input {
	in := Input{Input: wire.Input{Name: name, IsRegularFile: info != nil && info.Mode().IsRegular()}, File: info}
	in.Open = func() (io.ReadCloser, error) {
		if !in.IsRegularFile {
			return f.openPipe(ctx, open), nil
		}
		r, err := open()
		return savedFile{r, ctx}, err
	}
	return in
}

// A savedFile never keeps a read waiting.
type savedFile struct {
	io.ReadCloser
	ctx context.Context
}

func (r savedFile) Read(p []byte) (int, error) {
	if r.ctx.Err() != nil {
		return 0, Stopped(context.Cause(r.ctx))
	}
	return r.ReadCloser.Read(p)
}

// A pipeInput gives what had arrived when its context ended, and then an Abort.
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
