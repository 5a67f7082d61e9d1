package filetype

import (
	"io/fs"
	"syscall"
)

// isJunction reports whether Windows marks the file as a folder although Go does not. Go leaves out
// ModeDir for a folder that is only a link to another folder.
func isJunction(info fs.FileInfo) bool {
	data, ok := info.Sys().(*syscall.Win32FileAttributeData)
	return ok && info.Mode().Type() == fs.ModeIrregular && data.FileAttributes&syscall.FILE_ATTRIBUTE_DIRECTORY != 0
}
