package agent

import (
	"bytes"
	"iter"
	"os"
	"strconv"
	"syscall"
)

func dieWithParent(attr *syscall.SysProcAttr, sig syscall.Signal) { attr.Pdeathsig = sig }

// childrenByParent lists the processes that can be seen.
func childrenByParent() map[int][]int {
	children := map[int][]int{}
	for pid, stat := range procFiles("stat") {
		// The state and the parent follow the program's name, which is in brackets.
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) < 2 {
			continue
		}
		if parent, err := strconv.Atoi(string(fields[1])); err == nil {
			children[parent] = append(children[parent], pid)
		}
	}
	return children
}

// processesWith lists the processes that began with this NAME=value in their environment.
func processesWith(variable string) (pids []int) {
	for pid, environ := range procFiles("environ") {
		if bytes.Contains(environ, []byte(variable)) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// procFiles yields each process's id and its file of that name.
func procFiles(name string) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		entries, _ := os.ReadDir("/proc") // without it none can be seen
		for _, entry := range entries {
			pid, err := strconv.Atoi(entry.Name())
			if err != nil {
				continue
			}
			content, _ := os.ReadFile("/proc/" + entry.Name() + "/" + name) // it may have gone, or be another user's
			if !yield(pid, content) {
				return
			}
		}
	}
}
