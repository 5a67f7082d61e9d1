package console

import (
	"errors"
	"os"
	"unsafe"

	"github.com/mattn/go-isatty"
	"golang.org/x/sys/windows"

	"github.com/cstream/cstream/internal/filetype"
)

func enableEscapeCodes(f *os.File) bool {
	var mode uint32
	if err := windows.GetConsoleMode(windows.Handle(f.Fd()), &mode); err != nil {
		return isatty.IsCygwinTerminal(f.Fd())
	}
	return windows.SetConsoleMode(windows.Handle(f.Fd()), mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}

func isClosedPipe(err error) bool {
	return errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_NO_DATA)
}

// HasData reports whether a pipe or file has bytes to read, without reading.
func HasData(f *os.File) bool {
	if info, err := f.Stat(); err == nil && filetype.IsRegular(info) {
		return info.Size() > 0
	}
	var waiting uint32
	peek := windows.NewLazySystemDLL("kernel32.dll").NewProc("PeekNamedPipe")
	ok, _, _ := peek.Call(f.Fd(), 0, 0, 0, uintptr(unsafe.Pointer(&waiting)), 0)
	return ok != 0 && waiting > 0
}

// DieOfCtrlC does nothing: on Windows a shell sees Ctrl-C for itself.
func DieOfCtrlC() {}
