package cli

import (
	"os"
	"syscall"

	"github.com/cstream/cstream/decode/agent"
)

// Windows has no job control.
var jobSignals []os.Signal

func controlJob(syscall.Signal, *agent.Process) bool { return false }
