package glob

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cstream/cstream/internal/runpath"
)

// anyReading reports whether test is true of any way to read an exclusion and to spell a file's
// path. An exclusion is read as a line of .gitignore, as an absolute path, and with its special
// characters taken literally.
func (p pattern) anyReading(file string, folders []string, test func(glob, file string) bool) bool {
	relative, absolute := spellings(file, folders)
	matchesAny := func(glob string, names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			if p.foldsCase {
				return test(strings.ToLower(glob), strings.ToLower(name))
			}
			return test(glob, name)
		})
	}
	for _, form := range p.forms {
		for _, glob := range []string{posixClasses.Replace(form), bracketEscaper.Replace(form), escaper.Replace(form)} {
			if matchesAny(asGitReads(glob), relative) || runpath.IsAbsolute(glob) && matchesAny(runpath.Absolute(glob, ""), absolute...) {
				return true
			}
		}
	}
	return false
}

var (
	escaper        = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`)
	bracketEscaper = strings.NewReplacer(`[`, `\[`, `]`, `\]`)
	// posixClasses spells out the classes that git knows and doublestar does not.
	posixClasses = strings.NewReplacer("[:digit:]", "0-9", "[:lower:]", "a-z", "[:upper:]", "A-Z",
		"[:alpha:]", "a-zA-Z", "[:alnum:]", "a-zA-Z0-9", "[:xdigit:]", "a-fA-F0-9", "[:space:]", " \t\n\r")
)

// spellings returns a file's path from the run's folder, which may begin with .., and its absolute
// paths.
func spellings(file string, folders []string) (relative string, absolute []string) {
	relative, absolute = strings.TrimPrefix(path.Clean(file), "/"), []string{file}
	for _, folder := range slices.Backward(folders) {
		absolute = append(absolute, runpath.Absolute(file, folder))
		if name, err := filepath.Rel(runpath.Absolute(folder, ""), file); err == nil {
			relative = filepath.ToSlash(name)
		}
	}
	return relative, absolute
}

// asGitReads turns a line of .gitignore into a glob from the run's folder. A line with no slash
// before its end matches at any depth.
func asGitReads(line string) string {
	if line != "." && line != "./" && !strings.Contains(strings.TrimSuffix(line, "/"), "/") {
		line = "**/" + line
	}
	return path.Clean("./" + line)
}

// isAtOrBelow reports whether a glob matches a file, or a folder that the file is in.
func isAtOrBelow(glob, file string) bool {
	if glob == "." {
		return !strings.HasPrefix(file, "../")
	}
	return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(strings.TrimSuffix(glob, "/")+"/**", file)
}

// beginsWith reports whether a glob's first segments match a folder, and the last of those segments
// is more than stars.
func beginsWith(glob, folder string) bool {
	for ; glob != "." && glob != "/"; glob = path.Dir(glob) {
		if strings.Trim(path.Base(glob), "*") != "" && doublestar.MatchUnvalidated(glob, folder) {
			return true
		}
	}
	return false
}
