//go:build unix

package agent

import (
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// command builds the command to run. Only an agent gets a process group of its own. Any other
// command stays in the terminal's group, where it can ask for a password.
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

// shellCommand builds the command of a check, which gets a process group of its own.
func shellCommand(script string) *exec.Cmd {
	cmd, _ := command("/bin/sh", []string{"-c", script}, true) // it never fails
	return cmd
}

// A processTree is a process, its process group if it has its own, and the descendants that it had
// when it was stopped.
type processTree struct {
	process     *os.Process
	group       bool
	descendants []*os.Process
}

func newProcessTree(process *os.Process, hasGroup bool) *processTree {
	return &processTree{process: process, group: hasGroup}
}

// signal signals the process or its group, and reports whether any process received the signal.
func (t *processTree) signal(sig syscall.Signal) bool {
	if t.group {
		return syscall.Kill(-t.process.Pid, sig) == nil
	}
	return t.process.Signal(sig) == nil
}

// findDescendants records the process's descendants. It must be called while the process is alive,
// since orphans cannot be traced to it. Descendants in other sessions are left out unless all is
// set.
func (t *processTree) findDescendants(all bool) {
	children := childrenByParent()
	session, _ := unix.Getsid(t.process.Pid) // after an error, this matches no real session
	for pids := children[t.process.Pid]; len(pids) > 0; pids = pids[1:] {
		if own, _ := unix.Getsid(pids[0]); !all && own != session {
			continue
		}
		pids = append(pids, children[pids[0]]...)
		t.add(pids[0])
	}
}

func (t *processTree) add(pid int) {
	if process, err := os.FindProcess(pid); err == nil {
		t.descendants = append(t.descendants, process)
	}
}

// killRemaining ends the processes that are left: with SIGTERM, and after half a second with
// SIGKILL.
func (t *processTree) killRemaining() {
	signalAll := func(sig syscall.Signal) bool {
		anyone := t.signal(sig)
		for _, process := range t.descendants {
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
	for _, process := range t.descendants {
		_ = process.Release() // it only closes a handle
	}
}

// mayHaveMoreInput reports whether a pipe or terminal still has a writer.
func mayHaveMoreInput(f *os.File) bool {
	if info, err := f.Stat(); err != nil || info.Mode().IsRegular() {
		return false
	}
	polled := []unix.PollFd{{Fd: int32(f.Fd()), Events: unix.POLLIN}}
	_, _ = unix.Poll(polled, 0) // after an error there are no events
	return polled[0].Revents&unix.POLLHUP == 0
}
