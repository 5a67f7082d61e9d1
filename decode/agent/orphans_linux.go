package agent

import (
	"os"
	"os/signal"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// A reaper adopts the descendants whose parents have exited, as init would. A nil reaper does
// nothing.
type reaper struct {
	others  []int // children of this process that are not adopted orphans
	exits   chan os.Signal
	reaping sync.WaitGroup
}

// adopt makes this process a subreaper. It returns nil if the system forbids that.
func adopt() *reaper {
	if unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != nil {
		return nil
	}
	r := &reaper{exits: make(chan os.Signal, 1)}
	if unix.Waitid(unix.P_ALL, 0, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) != unix.ECHILD {
		r.others = childrenByParent()[os.Getpid()]
	}
	return r
}

// reap waits in the background for each orphan that exits, until close is called. It leaves child
// to exec.Cmd.Wait.
func (r *reaper) reap(child int) {
	if r == nil {
		return
	}
	r.others = append(r.others, child)
	signal.Notify(r.exits, unix.SIGCHLD)
	r.reaping.Go(func() {
		for range r.exits {
			for _, pid := range r.list(childrenByParent()) {
				_, _ = unix.Wait4(pid, nil, unix.WNOHANG, nil) // the orphan may still be running
			}
		}
	})
}

func (r *reaper) list(children map[int][]int) []int {
	return slices.DeleteFunc(children[os.Getpid()], func(pid int) bool { return slices.Contains(r.others, pid) })
}

// killRemaining ends the orphans and their descendants, and any processes that they start
// meanwhile.
func (r *reaper) killRemaining() {
	for round := 0; r != nil && round < 10; round++ {
		var all processTree
		children := childrenByParent()
		for pids := r.list(children); len(pids) > 0; pids = append(pids[1:], children[pids[0]]...) {
			all.add(pids[0])
		}
		if all.descendants == nil {
			return
		}
		all.process = all.descendants[0]
		all.killRemaining()
	}
}

func (r *reaper) close() {
	if r == nil {
		return
	}
	signal.Stop(r.exits)
	close(r.exits)
	r.reaping.Wait()
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0) // setting it succeeded, so clearing it will
}
