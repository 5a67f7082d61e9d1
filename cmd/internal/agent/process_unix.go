//go:build unix

package agent

import (
	"os"
	"syscall"
	"time"
)

// attributes gives only the agent a process group of its own. Any other command
// stays in the terminal's, where it can ask for a password.
func attributes(isAgent bool) *syscall.SysProcAttr {
	attr := &syscall.SysProcAttr{Setpgid: isAgent}
	if isAgent {
		dieWithParent(attr, syscall.SIGKILL)
	} else {
		dieWithParent(attr, syscall.SIGTERM) // docker and the like have to clean up
	}
	return attr
}

// A family is the agent with its process group, or any other command alone.
type family struct {
	process *os.Process
	group   bool
}

func familyOf(process *os.Process, isAgent bool) family { return family{process, isAgent} }

// signal reports whether there was anyone to get the signal.
func (f family) signal(sig syscall.Signal) bool {
	if f.group {
		return syscall.Kill(-f.process.Pid, sig) == nil
	}
	return f.process.Signal(sig) == nil
}

// sweep ends what the agent left in its group. Cursor's worker-server, which
// is meant to outlive it, has left the group.
func (f family) sweep() {
	if !f.signal(syscall.SIGTERM) {
		return
	}
	for deadline := time.Now().Add(time.Second / 2); f.signal(0) && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	f.signal(syscall.SIGKILL)
}
