// Package filetype distinguishes regular files from links in the same way on every system.
//
// On Windows, Go calls most reparse points irregular. Among them are junctions, which are links to
// folders, and the files that OneDrive keeps, which are read and written like any others.
package filetype

import "io/fs"

// IsRegular reports whether info describes a file with content, rather than a folder, a link, a
// pipe or a device.
func IsRegular(info fs.FileInfo) bool {
	return info.Mode().Type()&^fs.ModeIrregular == 0 && !isJunction(info)
}

// IsLink reports whether info describes a symlink or a junction.
func IsLink(info fs.FileInfo) bool { return info.Mode()&fs.ModeSymlink != 0 || isJunction(info) }
