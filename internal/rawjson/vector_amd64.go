//go:build !purego

package rawjson

import "golang.org/x/sys/cpu"

// useVector is a variable so that tests can compare the two paths.
var useVector = cpu.X86.HasAVX2 && cpu.X86.HasBMI1
