package glob

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cstream/cstream/internal/runpath"
)

// anyReading calls test with each interpretation of an exclusion and each form of the file's path, and
// reports whether any call returns true. An exclusion is interpreted both as a line of .gitignore and as
// an absolute path. Each of the two is also tried with its special characters taken literally.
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
	// posixClasses expands the character classes that git supports and doublestar does not.
	posixClasses = strings.NewReplacer("[:digit:]", "0-9", "[:lower:]", "a-z", "[:upper:]", "A-Z",
		"[:alpha:]", "a-zA-Z", "[:alnum:]", "a-zA-Z0-9", "[:xdigit:]", "a-fA-F0-9", "[:space:]", " \t\n\r")
)

// spellings returns the forms of a file's path. relative starts from the run's folder, and may begin
// with "..". absolute has a path for each of the folder's names.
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

// asGitReads turns a line of .gitignore into a glob that is relative to the run's folder. As in git, a
// line matches at any depth if it has no slash, or only a trailing slash.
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

// beginsWith reports whether some leading segments of a glob match a folder. The last of those segments
// must not consist only of stars.
func beginsWith(glob, folder string) bool {
	for ; glob != "." && glob != "/"; glob = path.Dir(glob) {
		if strings.Trim(path.Base(glob), "*") != "" && doublestar.MatchUnvalidated(glob, folder) {
			return true
		}
	}
	return false
}
