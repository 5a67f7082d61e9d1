// Package runpath normalises the paths that a run names, so that each file has one spelling.
// It never consults the file system and behaves the same on every system, since the run may
// have been on another machine.
package runpath

import (
	"path"
	"strings"
	"unicode"
)

// Absolute resolves name against cwd, and returns the normalised path.
func Absolute(name, cwd string) string {
	windows := isWindows(cwd) || isWindows(name)
	if windows {
		name, cwd = forwardSlashes(name), forwardSlashes(cwd)
	}
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome && homeOf(cwd) != "" {
		name = homeOf(cwd) + "/" + rest
	}
	if cwd != "" && !IsAbsolute(name) {
		name = cwd + "/" + name
	}
	return clean(name, windows)
}

// IsAbsolute reports whether name is an absolute path on any system, or starts with ~/. If a
// run's folder is known, a call's Path is absolute only if it is outside that folder.
func IsAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~/") || hasDrive(name)
}

// Base returns the name of a folder without the folders above it, or "" if dir is empty.
func Base(dir string) string {
	if dir == "" {
		return ""
	}
	return path.Base(Absolute(dir, ""))
}

// homeOf returns the home folder that contains dir, or "" if dir's path does not show one.
func homeOf(dir string) string {
	switch parts := strings.SplitN(dir, "/", 4); {
	case len(parts) > 1 && parts[0] == "" && parts[1] == "root":
		return "/root"
	case len(parts) > 2 && (parts[1] == "home" || parts[1] == "Users"):
		return strings.Join(parts[:3], "/")
	}
	return ""
}

// Relative returns name relative to cwd if it is inside it, and otherwise absolute.
func Relative(name, cwd string) string {
	if name == "" {
		return ""
	}
	name = Absolute(name, cwd)
	if cwd == "" {
		return name
	}
	windows := isWindows(cwd)
	cwd = strings.TrimSuffix(Absolute(cwd, ""), "/")
	if len(name) < len(cwd) {
		return name
	}
	head, rest := name[:len(cwd)], name[len(cwd):]
	switch {
	case head != cwd && (!windows || !strings.EqualFold(head, cwd)):
		return name
	case rest == "" || rest == "/":
		return "."
	case strings.HasPrefix(rest, "/~/"): // a folder named ~, not the home folder
		return "." + rest
	case rest[0] == '/':
		return rest[1:]
	}
	return name
}

// clean resolves . and .., and picks one spelling for a folder that has two.
func clean(name string, windows bool) string {
	switch {
	case hasDrive(name):
		return strings.ToUpper(name[:2]) + path.Clean(name[2:])
	case windows && strings.HasPrefix(name, "//"):
		return "/" + path.Clean(name)
	}
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		return "~/" + path.Clean(rest)
	}
	name = path.Clean(name)
	// On macOS /tmp and /var are links into /private, and one run uses both names.
	if twin, ok := strings.CutPrefix(name, "/private/"); ok {
		if top, _, _ := strings.Cut(twin, "/"); top == "tmp" || top == "var" {
			return name[len("/private"):]
		}
	}
	return name
}

func isWindows(name string) bool { return hasDrive(name) || strings.HasPrefix(name, `\\`) }

func hasDrive(name string) bool {
	return len(name) >= 3 && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z' &&
		name[1] == ':' && (name[2] == '/' || name[2] == '\\')
}

func forwardSlashes(name string) string {
	if long, ok := strings.CutPrefix(name, `\\?\`); ok && hasDrive(long) {
		name = long
	}
	return strings.ReplaceAll(name, `\`, "/")
}

// IsInGit reports whether any file system could take a path to be a .git or to be inside a
// .git. That includes git~1, the short name on Windows.
func IsInGit(name string) bool { return HasPart(name, ".git") || HasPart(name, "git~1") }

// HasPart reports whether a file system could treat some component of a path as wanted, which
// must be in lower case. NTFS and HFS+ between them ignore letter case, some invisible
// characters, trailing dots and spaces, and a trailing :stream name.
func HasPart(name, wanted string) bool {
	name = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' || r == '\\' }) {
		if bare, _, _ := strings.Cut(part, ":"); strings.TrimRight(bare, ". ") == wanted {
			return true
		}
	}
	return false
}
