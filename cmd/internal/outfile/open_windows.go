package outfile

import (
	"io/fs"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Open is like os.OpenFile, but lets other programs delete the file while it is open. A file that is
// opened for appending also gets read access, which LockFileEx requires.
func Open(name string, flag int, _ fs.FileMode) (*os.File, error) {
	access, creation := uint32(windows.GENERIC_READ), uint32(windows.OPEN_EXISTING)
	switch {
	case flag&os.O_APPEND != 0:
		access = windows.FILE_GENERIC_READ | windows.FILE_GENERIC_WRITE&^windows.FILE_WRITE_DATA
	case flag&os.O_WRONLY != 0:
		access = windows.GENERIC_WRITE
	}
	switch {
	case flag&os.O_EXCL != 0:
		creation = windows.CREATE_NEW
	case flag&os.O_CREATE != 0:
		creation = windows.OPEN_ALWAYS
	}
	const sharing = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	var handle windows.Handle
	path, err := windows.UTF16PtrFromString(name)
	if err == nil {
		handle, err = windows.CreateFile(path, access, sharing, nil, creation, windows.FILE_ATTRIBUTE_NORMAL, 0)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return os.NewFile(uintptr(handle), name), nil
}

// IsBeingDeleted reports whether an open file has been deleted. On some file systems such a file keeps
// its name until it is closed, and the name cannot be used again until then.
func IsBeingDeleted(file *os.File) bool {
	var info struct { // FILE_STANDARD_INFO
		allocated, size          int64
		links                    uint32
		deletePending, directory bool
	}
	err := windows.GetFileInformationByHandleEx(windows.Handle(file.Fd()), windows.FileStandardInfo, (*byte)(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	return err == nil && info.deletePending
}
