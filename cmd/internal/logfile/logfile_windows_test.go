package logfile

import (
	"crypto/rand"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"github.com/cstream/cstream/cmd/internal/outfile"
)

func TestTheLogCanBeLockedAndDeleted(t *testing.T) {
	name := filepath.Join(os.TempDir(), rand.Text()) // wine cannot remove a t.TempDir
	defer func() { _ = os.Remove(name) }()
	l, err := Open(name, time.Now(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	unlock := lock(l.file)
	const atOnce = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	if windows.LockFileEx(windows.Handle(l.reader.Fd()), atOnce, 0, 1, 0, &windows.Overlapped{OffsetHigh: math.MaxInt32}) == nil {
		t.Fatal("the log was not locked")
	}
	unlock()

	_, _ = l.Write([]byte("{}\n")) // Close returns any error
	if err := os.Remove(name); err != nil {
		t.Fatal(err)
	}
	_, _ = l.Write([]byte("[]\n"))
	isKnownDeleted := outfile.IsBeingDeleted(l.file) // wine does not report a pending deletion
	err = l.Close()
	if got, _ := os.ReadFile(name); err == nil && string(got) != "{}\n[]\n" || err != nil && isKnownDeleted {
		t.Errorf("got %q and %v", got, err)
	}
}
