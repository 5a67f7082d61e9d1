//go:build !linux

package agent

// An orphanage does nothing: only Linux lets a process adopt. On Windows the job holds them.
type orphanage struct{}

func adopt() *orphanage { return nil }

func (*orphanage) reap(int) {}
func (*orphanage) sweep()   {}
func (*orphanage) close()   {}
