package snapshot

import (
	"context"
	"path/filepath"
	"strings"
)

// A Checkout identifies the code in a folder. A field is empty if it is unknown.
type Checkout struct {
	// Repository is the owner/name of the remote origin. Without such a remote it is the name of
	// the main work tree's folder. It never holds a URL's credentials.
	Repository     string
	Branch, Commit string
	ObjectFormat   string // sha1 or sha256
}

// Describe returns the Checkout around dir. Env is as in Options.
func Describe(ctx context.Context, dir string, env []string) (c Checkout) {
	at, _ := Locate(dir) // after an error it has no Top
	if at.Top == "" {
		return c
	}
	r, err := findGit(env).open(ctx, at.Top)
	if err != nil {
		return c
	}
	c.Branch = strings.TrimPrefix(r.outputLine(ctx, "symbolic-ref", "--quiet", "HEAD"), "refs/heads/")
	c.Commit = r.outputLine(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
	c.ObjectFormat = r.outputLine(ctx, "rev-parse", "--show-object-format")
	c.Repository = ownerAndName(r.outputLine(ctx, "config", "--get", "remote.origin.url"))
	if c.Repository == "" {
		main := r.absolute(r.outputLine(ctx, "rev-parse", "--git-common-dir"))
		if filepath.Base(main) == ".git" {
			main = filepath.Dir(main)
		}
		c.Repository = strings.TrimSuffix(filepath.Base(main), ".git")
	}
	return c
}

// ownerAndName returns the last two parts of the path in a URL, or in user@host:path. It returns ""
// for a remote that is a local folder.
func ownerAndName(remote string) string {
	_, address, isURL := strings.Cut(remote, "://")
	separator := "/"
	if !isURL {
		address, separator = remote, ":"
	}
	address = address[strings.LastIndexByte(address, '@')+1:]
	host, path, _ := strings.Cut(address, separator)
	if len(host) < 2 || strings.Contains(host, "/") { // as in file:///srv/a, C:\a or ./a:b
		return ""
	}
	path, _, _ = strings.Cut(strings.ReplaceAll(path, "#", "?"), "?")
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	return strings.TrimSuffix(strings.Join(parts[max(0, len(parts)-2):], "/"), ".git")
}
