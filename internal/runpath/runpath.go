// Package runpath gives each file that a run names one spelling. It works on the text
// alone, the same on every system, since the run may have been on another machine.
package runpath

import (
	"path"
	"strings"
	"unicode"
)

// Absolute returns the one spelling of a file that name means in cwd.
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

// IsAbsolute reports whether a call's Path is absolute, and so outside its run's
// folder if that is known.
func IsAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~/") || hasDrive(name)
}

// homeOf returns the home folder that dir is in, if its name shows one.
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
	case strings.HasPrefix(rest, "/~/"): // a folder of that name
		return "." + rest
	case rest[0] == '/':
		return rest[1:]
	}
	return name
}

// clean resolves . and .., and gives one spelling to a folder that has two.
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

// IsInGit reports whether a path is a .git or is inside one, on any file system.
func IsInGit(name string) bool { return HasPart(name, ".git") || HasPart(name, "git~1") }

// HasPart reports whether a file system could take some part of a path for the given lower-case
// name. NTFS and HFS+ ignore letter case, some invisible characters, and dots or a stream's name at the end.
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
