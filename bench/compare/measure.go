//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// A sample is what one run of a program cost.
type sample struct {
	Wall, CPU time.Duration
	Peak      float64 // peak resident memory, in bytes
}

// measureCommand is the subcommand that runs and times another program. Linux counts a parent's memory
// in its child's peak, so the parent has to be a fresh, small process.
const measureCommand = "measure"

// gateTripped is cstream's exit status when a run trips the gate of the "gate" task. The benchmark
// does not treat it as a failure.
const gateTripped = 3

// measure runs a command and returns what it cost. The command's stdout goes to the file named output.
func measure(command []string, output string) (s sample, err error) {
	self, err := os.Executable()
	if err != nil {
		return s, err
	}
	cmd := exec.Command(self, append([]string{measureCommand, output}, command...)...)
	report, err := cmd.Output()
	if failed := new(exec.ExitError); errors.As(err, &failed) {
		return s, fmt.Errorf("%s: %s", command[0], failed.Stderr)
	} else if err != nil {
		return s, err
	}
	err = json.Unmarshal(report, &s)
	return s, err
}

func measureChild(output string, command []string) error {
	out, err := os.Create(output)
	if err != nil {
		return err
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = out, os.Stderr
	start := time.Now()
	err = cmd.Run()
	wall := time.Since(start)
	if cmd.ProcessState.ExitCode() == gateTripped {
		err = nil
	}
	if err := errors.Join(err, out.Close()); err != nil {
		return err
	}
	state := cmd.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return json.NewEncoder(os.Stdout).Encode(sample{wall, state.UserTime() + state.SystemTime(), peak})
}
