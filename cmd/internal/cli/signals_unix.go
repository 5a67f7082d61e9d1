//go:build unix

package cli

import (
	"os"
	"syscall"

	"github.com/cstream/cstream/decode/agent"
)

var jobControlSignals = []os.Signal{syscall.SIGTSTP, syscall.SIGCONT}

// handleJobControl suspends or resumes the agent along with cstream, and reports whether sig was a
// job-control signal. It suspends with SIGSTOP, since SIGTSTP no longer works once Go has caught
// it.
func handleJobControl(sig syscall.Signal, process *agent.Process) bool {
	pass := func(sig syscall.Signal) {
		if process != nil { // otherwise it has yet to start
			process.Signal(sig)
		}
	}
	switch sig {
	case syscall.SIGTSTP:
		pass(syscall.SIGSTOP)
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP) // a process may always signal itself
	case syscall.SIGCONT:
		pass(syscall.SIGCONT)
	default:
		return false
	}
	return true
}
