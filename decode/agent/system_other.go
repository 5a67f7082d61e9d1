//go:build unix && !linux

package agent

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
)

// dieWithParent does nothing, since macOS has no parent-death signal.
func dieWithParent(*syscall.SysProcAttr, syscall.Signal) {}

// childrenByParent maps the pid of each visible process to the pids of its children.
func childrenByParent() map[int][]int {
	children := map[int][]int{}
	table, _ := exec.Command("ps", "-A", "-o", "pid=", "-o", "ppid=").Output() // without ps, no process is visible
	for line := range strings.Lines(string(table)) {
		var pid, parent int
		if _, err := fmt.Sscan(line, &pid, &parent); err == nil && pid != parent {
			children[parent] = append(children[parent], pid)
		}
	}
	return children
}
