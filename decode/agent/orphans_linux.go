package agent

import (
	"os"
	"os/signal"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// An orphanage takes in the descendants whose parents have gone, as init would. A nil one
// does nothing.
type orphanage struct {
	others  []int // children of this process that are no orphans
	exits   chan os.Signal
	reaping sync.WaitGroup
}

// adopt returns nil where the system forbids it.
func adopt() *orphanage {
	if unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != nil {
		return nil
	}
	o := &orphanage{exits: make(chan os.Signal, 1)}
	if unix.Waitid(unix.P_ALL, 0, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) != unix.ECHILD {
		o.others = childrenByParent()[os.Getpid()]
	}
	return o
}

// reap collects each orphan that exits, until close. The child has its own Wait.
func (o *orphanage) reap(child int) {
	if o == nil {
		return
	}
	o.others = append(o.others, child)
	signal.Notify(o.exits, unix.SIGCHLD)
	o.reaping.Go(func() {
		for range o.exits {
			for _, pid := range o.list(childrenByParent()) {
				_, _ = unix.Wait4(pid, nil, unix.WNOHANG, nil) // it may still live
			}
		}
	})
}

func (o *orphanage) list(children map[int][]int) []int {
	return slices.DeleteFunc(children[os.Getpid()], func(pid int) bool { return slices.Contains(o.others, pid) })
}

// sweep ends the orphans and their descendants, and any that those start meanwhile.
func (o *orphanage) sweep() {
	for round := 0; o != nil && round < 10; round++ {
		var all family
		children := childrenByParent()
		for pids := o.list(children); len(pids) > 0; pids = append(pids[1:], children[pids[0]]...) {
			all.add(pids[0])
		}
		if all.descendants == nil {
			return
		}
		all.process = all.descendants[0]
		all.sweep()
	}
}

func (o *orphanage) close() {
	if o == nil {
		return
	}
	signal.Stop(o.exits)
	close(o.exits)
	o.reaping.Wait()
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0) // it could be set
}
