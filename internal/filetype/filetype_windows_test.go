package filetype_test

import (
	"io/fs"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/cstream/cstream/internal/filetype"
)

// The test uses fake files with the modes that package os reports, since Wine cannot create real
// reparse points.
func TestReparsePoints(t *testing.T) {
	const file, folder = syscall.FILE_ATTRIBUTE_REPARSE_POINT, syscall.FILE_ATTRIBUTE_REPARSE_POINT | syscall.FILE_ATTRIBUTE_DIRECTORY
	for name, c := range map[string]struct {
		mode              fs.FileMode
		attributes        uint32
		isRegular, isLink bool
	}{
		"plain file":      {0, 0, true, false},
		"OneDrive file":   {fs.ModeIrregular, file, true, false},
		"OneDrive folder": {fs.ModeIrregular | fs.ModeDir, folder, false, false},
		"junction":        {fs.ModeIrregular, folder, false, true},
		"symlink":         {fs.ModeSymlink, file, false, true},
		"socket":          {fs.ModeSocket, file, false, false},
		"pipe":            {fs.ModeNamedPipe, 0, false, false},
	} {
		info, err := fstest.MapFS{name: {Mode: c.mode, Sys: &syscall.Win32FileAttributeData{FileAttributes: c.attributes}}}.Lstat(name)
		if err != nil {
			t.Fatal(err)
		}
		if isRegular, isLink := filetype.IsRegular(info), filetype.IsLink(info); isRegular != c.isRegular || isLink != c.isLink {
			t.Errorf("%s: IsRegular is %v and IsLink is %v", name, isRegular, isLink)
		}
	}
}
