//go:build unix

package cli_test

import (
	"testing"

	"github.com/cstream/cstream/internal/testtool"
)

var gateScenes = map[string]string{
	"an exclusion guards ignored files": `printf '.env\nbuild/\n__pycache__/\n*.log\n' >.gitignore; mkdir -p build/deep; echo A=1 | tee .env >build/deep/key
		exits 3 work 'echo A=2 >.env' --only '!.env'; says '.env, which git ignores, and which was modified'
		exits 3 work 'echo A=2 >build/deep/key' --only '!build/**'; says build/deep/key
		exits 3 work 'mv build/deep build/other' --only "!$PWD/build/deep"; says 'key, which git ignores, and which was deleted'; silent other
		exits 3 work 'echo x >src/new.log' --only '!src'
		exits 3 work 'rm -r build' --only '!build/*/key'
		exits 3 work 'mkdir build; touch build/key' --only '!key' --only '!build/key'
		exits 0 work 'touch build/out' --only '!build/key'
		exits 0 work 'echo A=3 >.env' --only '!.*' --only .env
		exits 0 work 'echo A=4 >.env; touch debug.log build/more' --only src
		exits 0 work 'mkdir src/__pycache__; touch src/__pycache__/a' --only '!src/**'
		silent A=; ! grep -q '"A=' $LOG`,
	"an exclusion does not guard the log": `echo logs/ >.gitignore; mkdir logs; LOG=logs/run; exits 0 work true --only '!logs'`,
	"a log without the files of an ignored folder": `echo build/ >.gitignore; mkdir build; work 'touch build/key'
		exits 3 cstream text --only '!build/key' $LOG; exits 0 cstream text --only '!src' $LOG`,
	"absolute globs through a link": `ln -s tree ../link; echo build/ >.gitignore; mkdir build; cd ../link/src
		for dir in $TOP/tree $TOP/link; do
			exits 0 work 'echo $$ >a' --only $dir/src; exits 3 work 'echo $$ >a' --only '!'$dir/src/a
		done
		exits 3 work 'touch ../build/key' --only '!../build'; says build/key
		work 'rm a'; exits 0 cstream undo --only $PWD/a $LOG; test -f a`,
}

func TestGatesOnWhatChanged(t *testing.T) {
	testtool.Need(t, "git")
	for name, script := range gateScenes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newSite(t, t.TempDir(), "").sh("tree", undoPrelude+script)
		})
	}
}
