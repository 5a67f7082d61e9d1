//go:build !linux

package agent

// A reaper does nothing here, since only Linux lets a process adopt orphans. On Windows the job
// object holds them.
type reaper struct{}

func adopt() *reaper { return nil }

func (*reaper) reap(int)       {}
func (*reaper) killRemaining() {}
func (*reaper) close()         {}
