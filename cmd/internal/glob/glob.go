// Package glob matches paths against the patterns of --only. A pattern that starts with ! is an
// exclusion, and any other pattern is an allowance. An ambiguous pattern errs towards refusing a file:
// an exclusion is read broadly, and an allowance narrowly.
package glob

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cstream/cstream/internal/runpath"
)

// A List holds the patterns of --only, in order. The last pattern that matches a file decides.
//
// The methods that match take a path and the run's folders. The path is relative to the run's folder, or
// absolute if it is outside. folders are the absolute paths by which the run's folder is known.
type List []pattern

type pattern struct {
	excludes  bool
	foldsCase bool
	forms     []string // the pattern as it was written, and each alternative that its braces give
}

// Add appends a pattern. A pattern that starts with ! is an exclusion.
func (l *List) Add(text string) error { return l.addOn(runtime.GOOS, text) }

func (l *List) addOn(system, text string) error {
	text, excludes := strings.CutPrefix(text, "!")
	if system == "windows" {
		text = strings.ReplaceAll(text, `\`, "/")
	}
	switch _, _, hasComma := cutOutside(text, ','); {
	case text == "" || !doublestar.ValidatePattern(text):
		return errors.New("want a glob such as src/** or !*.lock")
	case hasComma:
		return errors.New("a comma does not separate globs; repeat --only for each glob")
	}
	foldsCase := excludes && (system == "windows" || system == "darwin")
	*l = append(*l, pattern{excludes, foldsCase, slices.Compact(append([]string{text}, expandBraces(text)...))})
	return nil
}

// Allows reports whether the list allows a file. If no pattern matches, the file is allowed only if
// it is inside the run's folder and the first pattern is an exclusion.
func (l List) Allows(file string, folders ...string) bool {
	if p := l.lastMatch(file, folders); p != nil {
		return !p.excludes
	}
	return l[0].excludes && !runpath.IsAbsolute(file)
}

// Excludes reports whether the last pattern that matches a file is an exclusion.
func (l List) Excludes(file string, folders ...string) bool {
	p := l.lastMatch(file, folders)
	return p != nil && p.excludes
}

func (l List) lastMatch(file string, folders []string) *pattern {
	for i, p := range slices.Backward(l) {
		if p.excludes && p.anyReading(file, folders, isAtOrBelow) || !p.excludes && p.allows(file, folders) {
			return &l[i]
		}
	}
	return nil
}

// Names reports whether any exclusion explicitly names a folder. For example, !build/** and !build/key
// both name the folder build. A bare * or ** names no folder.
func (l List) Names(folder string, folders ...string) bool {
	return slices.ContainsFunc(l, func(p pattern) bool { return p.excludes && p.anyReading(folder, folders, beginsWith) })
}

// allows reports whether the allowance p matches a file. A relative pattern is anchored at the run's
// folder. Only an absolute pattern can match a file outside that folder.
func (p pattern) allows(file string, folders []string) bool {
	return slices.ContainsFunc(p.forms, func(glob string) bool {
		if !runpath.IsAbsolute(file) && !strings.HasPrefix(file, "../") {
			glob = fromFolder(glob, folders)
		}
		if !runpath.IsAbsolute(glob) {
			return !runpath.IsAbsolute(file) && matchesAllowance(strings.TrimPrefix(glob, "./"), file)
		}
		relative, absolute := spellings(file, folders)
		isOutside := runpath.IsAbsolute(file) || strings.HasPrefix(relative, "../")
		return isOutside && slices.ContainsFunc(absolute, func(name string) bool { return matchesAllowance(glob, name) })
	})
}

// matchesAllowance reports whether a glob matches a file. A glob that names a folder, and does not
// end in a star, matches everything in that folder.
func matchesAllowance(glob, file string) bool {
	if strings.HasSuffix(glob, "*") {
		return glob == file || doublestar.MatchUnvalidated(glob, file)
	}
	return glob == file || isAtOrBelow(cmp.Or(glob, "."), file)
}

// fromFolder makes a glob relative if it begins with the path of the run's folder.
func fromFolder(glob string, folders []string) string {
	for _, folder := range folders {
		if relative := runpath.Relative(glob, folder); runpath.IsAbsolute(glob) && !runpath.IsAbsolute(relative) {
			return relative
		}
	}
	return glob
}
