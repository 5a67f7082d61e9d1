package cli

import (
	"os"
	"syscall"

	"github.com/cstream/cstream/decode/agent"
)

// Windows has no job control.
var jobControlSignals []os.Signal

func handleJobControl(syscall.Signal, *agent.Process) bool { return false }
