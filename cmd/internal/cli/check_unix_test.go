//go:build unix

package cli_test

import (
	"testing"

	"github.com/cstream/cstream/internal/testtool"
)

// checkPrelude defines two shell functions. "field EXPR" runs a jq query on the record of each run in
// the log. "lacks TEXT FILE" fails the test if FILE contains TEXT.
const checkPrelude = `field() { cstream runs --fail-on none --json -q "$1" $LOG 2>/dev/null; }
lacks() { ! grep -F -- "$1" "$2" || exit 1; }
`

var checkScenes = map[string]string{
	"checks that pass": `cd src; exits 0 work 'seq 3 >trees.txt' --check 'grep -q 3 trees.txt && test -z "$(cat)"' --check 'echo noise; touch made' --only trees.txt <../old.txt
		silent noise; test -f made
		same "$(field '[.check, .check_output, .problem, .changed, .lines_added, .lines_removed]')" '["passed",null,null,["trees.txt"],3,1]'
		exits 0 cstream $LOG; says 'ok     check  echo noise'; says Success
		exits 0 cstream report $LOG; says Succeeded; says '2 checks passed'`,
	"a check that fails": `exits 3 work true --check true --check 'seq 40000; echo "want 18""00" >&2; exit 7' --check 'touch $TOP/third' --report $TOP/live.md
		says 'want 1800'; says 'exited with status 7'; silent 39900; test ! -e $TOP/third
		same "$(field '[.status, .check, (.check_output | length > 65000 and length <= 65536, test("^[0-9]{5}\\n"))]')" '["success","failed",true,true]'
		for view in '' report 'report --format html'; do exits 1 cstream $view $LOG; says 'want 1800'; says 'but failed a check'; silent Succe; done
		grep -q 'want 1800' $TOP/live.md; grep -q 'Finished, but failed a check' $TOP/live.md; same "$(grep -c 'status 7' $TOP/live.md)" 2
		for view in runs usage; do exits 1 cstream $view $LOG; says 'success (problem)'; done`,
	"the live views have the verdict": `export WORK=true; set -- --agent $TOP/worker -p Work --check 'echo "want 18""00"; false'
		exits 3 cstream "$@"; says 'failed check'; says 'but failed a check'; same "$(grep -c 'want 1800' $TOP/said)" 1
		exits 3 cstream runs "$@" --where '.check == "failed"' -q '"got " + .problem'; says 'got the check echo'`,
	"a check's output is masked": `exits 3 work true --check 'echo "it was plum-jam-4""2x"; echo DB_PASSWORD=plum-jam-4""2x; false' --report $TOP/live.md
		silent plum-jam-42x; says 'it was ***'; lacks plum-jam-42x $TOP/live.md
		for view in '' report; do exits 1 cstream $view $LOG; silent plum-jam-42x; done
		(export MY_SECRET=Zq81hunter2xyzzy; exits 3 work true --check 'echo $MY_SECRET; false'); lacks Zq81 $LOG`,
	"checks are skipped": `echo '{"type":"object"}' >$TOP/schema; set -- --check 'touch $TOP/ran'
		exits 3 work 'rm old.txt' "$@" --only src
		exits 3 work true "$@" --schema $TOP/schema
		exits 3 work true "$@" --max-tokens 1
		exits 5 work true "$@" --fail-if '.path | test("x")'
		exits 9 work false "$@"
		exits 3 cstream text "$@" --fail-on none -- echo '{"type":"system","subtype":"init"}'; says '--check was not run'
		test ! -e $TOP/ran; same "$(field 'select(.problem and .check == null) | 1' | xargs)" '1 1 1 1 1'
		exits 1 cstream report $LOG:1; says 'does not allow old.txt'; silent Succeeded`,
	"a timeout stops a check": `exits 124 work true --timeout 2s --check 'sleep 600 & echo $! >$TOP/pid; wait'
		field .problem | grep -q 'was stopped: timeout'; ! grep -s '^State:.[RS]' /proc/$(cat $TOP/pid)/status`,
	"a signal stops a check": `exits 143 work true --check 'kill $PPID; sleep 600'; field .problem | grep -q 'was stopped: signal 15'`,
	"a second signal reaches the check": `exits 143 work true --check 'trap "kill -HUP $PPID" TERM; trap "touch $TOP/hup; exit" HUP; kill $PPID; while :; do sleep 0.05; done'
		test -e $TOP/hup`,
	"a timeout ends a check's daemon": `test "$(uname)" = Linux || exit 0
		exits 124 work true --timeout 2s --check '(setsid sleep 600 & echo $! >$TOP/pid); sleep 600'; ! grep -s '^State:.[RS]' /proc/$(cat $TOP/pid)/status`,
	"a process fails after its result": `exits 7 cstream --log $LOG --check 'touch ran' -- sh -c 'WORK=true $TOP/worker </dev/null; exit 7'; test ! -e ran
		exits 7 cstream --log $LOG --tree . --only src -- sh -c 'WORK="rm old.txt" $TOP/worker </dev/null; exit 7'
		same "$(field .problem | uniq)" '"its process exited with status 7"'`,
	"lines are unknown if the look failed": codexPrelude + `printf '#!/bin/sh\necho %s; echo %s' "'{\"type\":\"thread.started\"}'" "'{\"type\":\"turn.completed\"}'" >$TOP/codex
		exits 0 codex true -- --worktree; same "$(field .lines_added)" null`,
	"a check leaves a daemon": `exits 0 work true --check 'trap "" TERM; sleep 600 & true'`,
	"a verdict that is missing": `work 'rm old.txt' --check true; sed '$d' $LOG >$TOP/cut
		exits 1 cstream report $TOP/cut; says 'its verdict is missing'; exits 0 cstream undo $TOP/cut; test -f old.txt`,
	"the folder of a check": `mkdir $TOP/other; init() { echo '{"type":"system","subtype":"init","cwd":"'$1'"}'; echo '{"type":"result","subtype":"success"}'; }
		init $TOP/other >$TOP/near; init /no/such/folder >$TOP/far
		exits 0 cstream --check 'test "$PWD" = $TOP/other' -- cat $TOP/near
		exits 0 cstream --check 'test -f old.txt' -- cat $TOP/far
		exits 0 cstream --check 'test -f trees.txt' --tree src -- cat $TOP/near
		` + codexPrelude + `exits 3 codex true --check true -- --worktree; says 'could not be started: with --worktree'`,
	"a check is refused": `work true; exits 2 cstream --check true $LOG; says '--check needs -p'; exits 2 work true --check ''`,
	"the best of several tries": `LOG=$TOP/logs/
		for try in 'long:seq 50; echo plum' 'short:echo plum' 'wrong:true' 'unknown:echo plum; yes | head -c 9000000'; do
			git worktree add -qb ${try%%:*} ../${try%%:*}
			(cd ../${try%%:*}; work "(${try#*:}) >old.txt" --check 'grep -q plum old.txt' 2>/dev/null || true)
		done
		same "$(cstream runs --where '.check == "passed"' --sort lines_added --reverse -q .branch $LOG | xargs)" 'short long unknown'
		refuses 2 redo --tree . "$(cstream runs --where '.check == "passed" and .lines_added > 99' -q .run $LOG 2>/dev/null)"
		exits 1 cstream runs $LOG; says Branch; says '+51 -1'; exits 1 cstream usage --by lines_added -q .lines_added $LOG; says 51; exits 2 cstream runs --reverse $LOG`,
	"runs that share a log": `for name in one two; do git worktree add -qb fix-$name ../$name; sed "s/\"s\"/\"$name\"/" $TOP/worker >$TOP/$name.sh; chmod +x $TOP/$name.sh; done
		cd ../one; WORK='cd ../two; WORK=true cstream --agent ../two.sh -p Two --log $TOP/log --check false || true' cstream --agent ../one.sh -p One --log $LOG --check true >/dev/null 2>&1
		exits 1 cstream $LOG; says '[fix-two] > Two'; says '[fix-two] Finished'; says '[fix-one] Success'; silent '[two]'
		sed s/fix-two/fix-one/ $LOG | exits 1 cstream; says '[two] > Two'; silent '[fix-one] > Two'`,
	"a summary comes at once in a followed log": `work true --check true; mkfifo $TOP/seen
		cstream -- sh -c 'cat $TOP/log; cat $TOP/seen' | { grep -q Success; echo >$TOP/seen; }`,
	"a run is stopped while its task is open": `call='{"type":"tool_call","subtype":"completed","call_id":"1","tool_call":{"shellToolCall":{"args":{"command":"make"},"result":{"success":{"shellId":7},"isBackground":true}}}}'
		printf '%s\n' '{"type":"system","subtype":"init"}' "$call" '{"type":"result","subtype":"success"}' >$TOP/open; sed 2d $TOP/open >$TOP/done
		for stream in open done; do exits 124 cstream --tree . --log $LOG --timeout 2s -- sh -c "cat $TOP/$stream; sleep 600"; done
		exits 0 cstream --tree . --log $LOG --grace 1ms -- sh -c "cat $TOP/open; sleep 600"
		same "$(field .status | xargs)" 'unfinished success success'`,

	"a patch that cannot be written": `test -e /dev/full || exit 0
		exits 2 work 'rm old.txt' --patch /dev/full --report $TOP/r.md; grep -q 'cannot write --patch' $TOP/r.md; lacks Succeeded $TOP/r.md`,
	"bad flags empty the files of an earlier job": `cd $TOP
		for bad in --no-such-flag '--fail-if .status=="error"' '--only a,b'; do
			echo old | tee p >r.md; exits 2 work true $bad --patch p --report=r.md; same "$(cat p r.md)" ''
		done
		echo '{}' >saved; echo old | tee p >twice
		exits 2 cstream --bad --patch p <p; exits 2 cstream --bad --patch saved --report twice ./twice; exits 2 cstream undo --patch p saved; same "$(cat saved twice p | xargs)" '{} old old'
		exits 127 cstream --agent ./none -p Work --report r.md; grep -q 'did not begin' r.md`,
}

func TestChecksAndVerdicts(t *testing.T) {
	testtool.Need(t, "git")
	for name, script := range checkScenes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newSite(t, t.TempDir(), "").sh("tree", undoPrelude+checkPrelude+script)
		})
	}
}
