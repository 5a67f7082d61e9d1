package agent_test

import (
	"log"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts a stand-in for Cursor's CLI first on PATH. It prints the demo run.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"cursor-agent": func() {
		demo, err := os.ReadFile("../../testdata/demo.ndjson")
		if err == nil {
			_, err = os.Stdout.Write(demo)
		}
		if err != nil {
			log.Fatal(err)
		}
	}})
}
