package snapshot

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/cstream/cstream/internal/filetype"
)

const openFlags = 0

const hasPermissions = false

// stampOf returns a file's stamp. The mode is empty unless it is a regular file or a link.
func stampOf(name string) (stamp, error) {
	info, err := os.Lstat(name)
	if err != nil {
		return stamp{}, err
	}
	s := stamp{size: info.Size(), mtime: info.ModTime().UnixNano()}
	switch {
	case filetype.IsLink(info):
		var target string
		target, err = os.Readlink(name)
		s.mode, s.size = Link, int64(len(target)) // Windows gives a link the size 0
	case filetype.IsRegular(info):
		s.mode = Regular
	}
	return s, err
}

func stampIn(folder *os.File, name string) (stamp, error) {
	return stampOf(filepath.Join(folder.Name(), name))
}

// shieldFromCtrlC keeps the console's Ctrl-C from reaching a git process, since changes are still
// recorded after a Ctrl-C.
func shieldFromCtrlC(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
