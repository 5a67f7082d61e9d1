//go:build unix

package cli_test

import (
	"testing"

	"github.com/cstream/cstream/internal/testtool"
)

// codexPrelude defines the shell function "codex SCRIPT FLAG...", which makes cstream start a stand-in
// for Codex. The stand-in runs SCRIPT and then reports an edit of old.txt as Codex does: with symlinks
// in the path resolved, and with no line counts.
const codexPrelude = `cat >$TOP/codex <<'END'
#!/bin/sh
echo '{"type":"thread.started","thread_id":"t"}'; sh -c "$WORK"
item='"item":{"id":"1","type":"file_change","changes":[{"path":"'"$(pwd -P)"'/old.txt","kind":"update"}],"status":"completed"}}'
echo '{"type":"item.started",'"$item"; echo '{"type":"item.completed",'"$item"; echo '{"type":"turn.completed"}'
END
chmod +x $TOP/codex
codex() { script=$1; shift; WORK=$script cstream text --agent $TOP/codex -p Work --log $LOG "$@"; }
`

var gateScenes = map[string]string{
	"conditions see the lines that a command wrote": `exits 3 work 'seq 9 >old.txt' --fail-if '.lines_added == 9 and .lines_removed == 1'
		same "$(grep -c 'is true' $TOP/said)" 1
		exits 0 work 'seq 10 >old.txt' --fail-if '.lines_added > 1'
		exits 3 cstream text --fail-on none --fail-if '.lines_added == 9' $LOG:1`,
	"conditions see the lines of an edit that has no counts": codexPrelude + `exits 3 codex 'seq 9 >old.txt' --fail-if '.lines_added == 9'
		same "$(grep -c 'is true' $TOP/said)" 1; exits 0 codex 'seq 10 >old.txt' --fail-if '.lines_added > 1'`,
	"--stop-if is tried on changes": `LOG=; work() { WORK=$1 cstream text --agent $TOP/worker -p Work --stop-if '.path == "old.txt"'; }
		exits 3 work 'rm old.txt'; says 'old.txt, which was deleted'; exits 0 work 'touch new.txt'`,
	"Codex through a link": codexPrelude + `ln -s tree ../link; cd ../link; edit='.tool == "edit" and .path == "old.txt"'
		exits 3 codex true --stop-if "$edit"; $TOP/codex >$TOP/piped; exits 3 cstream text --stop-if "$edit" $TOP/piped
		sed 's,/tree/,/link/,' $TOP/piped | exits 3 cstream text --stop-if "$edit"`,
	"Codex in a folder of its own": codexPrelude + `for flag in --worktree --cloud --remote=ws://host; do
			exits 3 codex true --only . --only / -- $flag; says "with ${flag%=*} the agent works in a folder that cstream does not know"
		done
		exits 1 cstream diff $LOG:1; says "not recorded"; exits 0 codex true --only . --tree . -- --remote ws://host`,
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
