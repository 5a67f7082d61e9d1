package filetype

import (
	"io/fs"
	"syscall"
)

// isJunction reports whether Windows calls the file a folder although Go does not. Go leaves out
// ModeDir for a folder that only stands for another.
func isJunction(info fs.FileInfo) bool {
	data, ok := info.Sys().(*syscall.Win32FileAttributeData)
	return ok && info.Mode().Type() == fs.ModeIrregular && data.FileAttributes&syscall.FILE_ATTRIBUTE_DIRECTORY != 0
}
