// Package testtool finds the programs that tests need.
package testtool

import (
	"os"
	"os/exec"
	"testing"
)

// Need returns the path of a program. If the program is not installed, Need skips the test, or fails
// it if CI=true.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil && Required() {
		t.Fatal(err)
	}
	if err != nil {
		t.Skip(err)
	}
	return path
}

// Required reports whether a test that lacks its program must fail.
func Required() bool { return os.Getenv("CI") == "true" }

// GitEnv returns an environment in which git has an author and no other settings.
func GitEnv() []string {
	return append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_SYSTEM="+os.DevNull,
		"GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.com")
}
