//go:build unix && !linux

package agent

import "syscall"

// dieWithParent does nothing: macOS has no way to ask for it.
func dieWithParent(*syscall.SysProcAttr, syscall.Signal) {}
