//go:build unix

package agent

import (
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// command gives only an agent a process group of its own. Any other command stays
// in the terminal's, where it can ask for a password.
func command(path string, args []string, isAgent bool) (*exec.Cmd, error) {
	cmd := exec.Command(path, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: isAgent}
	if isAgent {
		dieWithParent(cmd.SysProcAttr, syscall.SIGKILL)
	} else {
		dieWithParent(cmd.SysProcAttr, syscall.SIGTERM) // docker and the like have to clean up
	}
	return cmd, nil
}

// A family is a process, with its group if it has its own, and with the descendants
// that it had when it was stopped.
type family struct {
	process     *os.Process
	group       bool
	descendants []*os.Process
}

func newFamily(process *os.Process, isAgent bool) *family {
	return &family{process: process, group: isAgent}
}

// signal reports whether there was anyone to get the signal.
func (f *family) signal(sig syscall.Signal) bool {
	if f.group {
		return syscall.Kill(-f.process.Pid, sig) == nil
	}
	return f.process.Signal(sig) == nil
}

// findDescendants must be called while the process lives, since its orphans
// cannot be traced. Those in other sessions are left out unless all is set.
func (f *family) findDescendants(all bool) {
	children := childrenByParent()
	session, _ := unix.Getsid(f.process.Pid) // after an error no session is the same
	for pids := children[f.process.Pid]; len(pids) > 0; pids = pids[1:] {
		if own, _ := unix.Getsid(pids[0]); !all && own != session {
			continue
		}
		pids = append(pids, children[pids[0]]...)
		f.add(pids[0])
	}
}

func (f *family) add(pid int) {
	if process, err := os.FindProcess(pid); err == nil {
		f.descendants = append(f.descendants, process)
	}
}

// sweep ends what the process left behind.
func (f *family) sweep() {
	signalAll := func(sig syscall.Signal) bool {
		anyone := f.signal(sig)
		for _, process := range f.descendants {
			anyone = process.Signal(sig) == nil || anyone
		}
		return anyone
	}
	if signalAll(syscall.SIGTERM) {
		for deadline := time.Now().Add(time.Second / 2); signalAll(0) && time.Now().Before(deadline); {
			time.Sleep(10 * time.Millisecond)
		}
		signalAll(syscall.SIGKILL)
	}
	for _, process := range f.descendants {
		_ = process.Release() // it only closes a handle
	}
}

// mayGiveMore reports whether a pipe or terminal still has a writer, or data.
func mayGiveMore(f *os.File) bool {
	if info, err := f.Stat(); err != nil || info.Mode().IsRegular() {
		return false
	}
	polled := []unix.PollFd{{Fd: int32(f.Fd()), Events: unix.POLLIN}}
	_, _ = unix.Poll(polled, 0) // after an error there are no events
	return polled[0].Revents&unix.POLLHUP == 0
}
