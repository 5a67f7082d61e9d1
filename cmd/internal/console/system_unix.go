//go:build unix

package console

import (
	"errors"
	"os"
	"os/signal"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

func enableEscapeCodes(*os.File) bool { return true }

func isClosedPipe(error) bool { return false }

// HasData reports whether a pipe or file has bytes to read, without reading.
func HasData(f *os.File) bool {
	fionread := uint(0x4004667f) // FIONREAD on macOS and the BSDs, which package unix lacks
	if runtime.GOOS == "linux" {
		fionread = 0x541b
	}
	n, err := unix.IoctlGetInt(int(f.Fd()), fionread)
	return err == nil && n > 0
}

// DieOfCtrlC ends the process by SIGINT if it runs in the foreground of a shell. After a plain
// exit, a shell assumes that Ctrl-C was handled, so a loop would go on and start the next paid run.
// The shell shows status 130 either way.
func DieOfCtrlC() {
	tty, err := os.Open("/dev/tty")
	if err != nil {
		return
	}
	foreground, foregroundErr := unix.IoctlGetInt(int(tty.Fd()), unix.TIOCGPGRP)
	group, groupErr := unix.Getpgid(0)
	session, sessionErr := unix.Getsid(0)
	if errors.Join(foregroundErr, groupErr, sessionErr, tty.Close()) == nil && foreground == group && session != os.Getpid() {
		signal.Reset(unix.SIGINT)
		if unix.Kill(os.Getpid(), unix.SIGINT) == nil {
			time.Sleep(time.Second) // wait for the signal, which may be delivered to another thread
		}
	}
}
