//go:build !windows

package filetype

import "io/fs"

func isJunction(fs.FileInfo) bool { return false }
