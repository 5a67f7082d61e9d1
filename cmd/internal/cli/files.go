package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A file is an input that was named, or found in a folder. "-" is stdin.
type file struct {
	name string
	info fs.FileInfo
	err  error // it is reported in the file's turn, and stops no other
}

var errEmptyFolder = errors.New("the folder has no .ndjson or .jsonl files")

func (f file) isRegular() bool { return f.err == nil && f.info.Mode().IsRegular() }

func (f file) open() (*os.File, error) {
	if f.name == "-" {
		return os.Stdin, nil
	}
	return os.Open(f.name)
}

func (f file) size() int64 {
	if !f.isRegular() {
		return 0
	}
	return f.info.Size()
}

func listFiles(names []string) (files []file) {
	for _, name := range names {
		if f := statFile(name); f.err != nil || !f.info.IsDir() || name == "-" {
			files = append(files, f)
		} else if found := listFolder(name); len(found) > 0 {
			files = append(files, found...)
		} else {
			files = append(files, file{name: name, err: errEmptyFolder})
		}
	}
	stdout, _ := os.Stdout.Stat() // nil is the same as no file
	for i, f := range files {
		if f.isRegular() && os.SameFile(f.info, stdout) {
			files[i].err = errors.New("it is also the output, and would grow for ever")
		}
	}
	return files
}

func statFile(name string) file {
	f := file{name: name}
	if name == "-" {
		f.info, f.err = os.Stdin.Stat()
	} else {
		f.info, f.err = os.Stat(name)
	}
	return f
}

// listFolder follows links to files. Those to folders could lead in a circle.
func listFolder(root string) (files []file) {
	// With the separator, root itself may be a link. The callback returns no error.
	_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			files = append(files, file{name: filepath.Clean(path), err: err})
		} else if isStreamName(entry.Name()) {
			if f := statFile(path); f.err != nil || f.isRegular() {
				files = append(files, f)
			}
		}
		return nil
	})
	return files
}

func isStreamName(name string) bool {
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	return extension == ".ndjson" || extension == ".jsonl"
}

// withoutPath drops the operation and path from an error whose message is
// about to name the file anyway.
func withoutPath(err error) error {
	if failed := new(fs.PathError); errors.As(err, &failed) {
		return failed.Err
	}
	return err
}
