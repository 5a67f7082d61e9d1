package testtool_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
)

// The top-level internal folder is the bottom layer of the module. The test parses the files itself,
// so that it also covers the files for other systems. Test files are exempt, since a test may take
// its input or its oracle from a higher layer.
func TestInternalImportsNothingFromTheRestOfTheModule(t *testing.T) {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Path == "" {
		t.Fatal("the test binary does not name its module")
	}
	module := info.Main.Path + "/"
	err := filepath.WalkDir("..", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			inModule, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, "\"`")+"/", module)
			if ok && !strings.HasPrefix(inModule, "internal/") {
				t.Errorf("%s imports %s, which is outside internal/", name, spec.Path.Value)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
