//go:build unix

package cli_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/cstream/cstream/internal/testtool"
)

// undoPrelude defines the shell functions that scenes use. A scene is a test case written as a shell
// script, which exits with an error if cstream misbehaves.
const undoPrelude = `umask 022; LOG=$TOP/log
work() { script=$1; shift; WORK=$script cstream text --agent $TOP/worker -p Work --log $LOG "$@" >/dev/null; }
snap() { (cd "${1:-$TOP/tree}"; find . -name .git -prune -o -exec ls -ldn {} + | awk '{ $2 = $5 = $6 = $7 = $8 = ""; print }' | sort; find . -name .git -prune -o -type f -exec cksum {} + | sort); }
same() { test "$1" = "$2" || { printf 'got\n%s\nwant\n%s\n' "$1" "$2"; exit 1; }; }
exits() { want=$1; shift; got=0; "$@" >$TOP/said 2>&1 || got=$?; test $got = $want || { echo "$*: status $got"; cat $TOP/said; exit 1; }; }
says() { grep -qF -- "$1" $TOP/said || { echo "no $1 in:"; cat $TOP/said; exit 1; }; }
silent() { ! grep -F -- "$1" $TOP/said || exit 1; }
refuses() { now=$(snap $TOP/tree); status=$1; shift; exits $status cstream "$@"; same "$(snap $TOP/tree)" "$now"; }
both() {
	before=$(snap); work "$1"; after=$(snap); refuses 0 undo --dry-run $LOG
	for again in 1 2; do exits 0 cstream undo $LOG; same "$(snap)" "$before"; done; says 'Nothing to undo'
	for again in 1 2; do exits 0 cstream redo $LOG; same "$(snap)" "$after"; done; says 'Nothing to redo'
}
# format3 rewrites the log as the release before format 4 would have written it.
format3() { sed -E 's/,"(format|top|subfolder|object_format|content_checksum|before_permissions|after_permissions)":("[^"]*"|4)//g
	/"subtype":"end"/s/,"(branch|commit)":"[^"]*"//g; s/,"(metadata|ignored)":\[[^]]*\]//g' $LOG >$TOP/old; mv $TOP/old $LOG; }
# forge PATH MODE CONTENT... writes a log whose run created those files.
forge() {
	rm -f $LOG; work true; format3; sed '$d' $LOG >$TOP/old; mv $TOP/old $LOG; count=0
	while test $# != 0; do
		printf '{"type":"record","subtype":"file","source":"cstream","session_id":"s","path":"%s","after_mode":"%s","after":"%s"}\n' "$1" "$2" "$3" >>$LOG
		shift 3; count=$((count+1))
	done
	echo '{"type":"record","subtype":"end","source":"cstream","session_id":"s","time":"2026-10-01T12:00:02Z","files":'$count'}' >>$LOG
}
`

var undoScenes = map[string]string{
	"permissions": `chmod 600 old.txt; chmod 4750 src/trees.txt; mkdir -p shared/empty; chmod 2770 shared; touch a
		both 'rm -r old.txt src shared; chmod 640 .gitignore; chmod 700 .; chmod +x a'`,
	"a folder and a file change places": `both 'rm -r src old.txt; echo x >src; mkdir -p old.txt/deep/empty; echo y >old.txt/deep/f'`,
	"a folder becomes a link":           `both 'mv src lib; ln -s lib src'`,
	"a folder that was there stays":     `mkdir was; both 'echo x >was/f; mkdir new; echo x >new/f'`,
	"a created folder with later work stays": `work 'mkdir new; echo x >new/f'; echo mine >new/mine
		exits 0 cstream undo $LOG; same "$(ls new)" mine`,
	"conversions of git's": `printf 'a ident\nb working-tree-encoding=UTF-16LE\nc eol=crlf\n' >.gitattributes; echo '$Id$' >a; printf 'x\0' >b; echo x >c
		git add . 2>/dev/null; git commit -qm more; rm a c; git checkout -q .; sleep 0.1; git status >/dev/null; both 'rm a b; echo y >>c'`,
	"outside git": `rm -rf .git; before=$(snap); (cd src; work 'echo x >f; rm trees.txt'); mkdir ../other
		(cd ../other; refuses 2 undo $LOG; says --tree); exits 0 cstream undo $LOG; same "$(snap)" "$before"`,
	"a run that deletes its own folder": `before=$(snap); (cd src; work 'rm -r ../src'); exits 0 cstream undo $LOG; same "$(snap)" "$before"`,
	"through a link to the work tree":   `ln -s tree ../link; before=$(snap); (cd ../link/src; work 'rm ../old.txt'); exits 0 cstream undo $LOG; same "$(snap)" "$before"`,

	"later work is spared": `work 'echo plum | tee old.txt >new.txt; rm src/trees.txt'; echo mine | tee -a new.txt >src/trees.txt
		refuses 4 undo $LOG; says 'new.txt: it has other changes'; says src/trees.txt; silent old.txt
		exits 0 cstream undo --only '!new.txt' --only '!src' $LOG; same "$(cat old.txt new.txt src/trees.txt | xargs)" 'prune plum mine mine'`,
	"later work of the same size":         `work 'echo plum >old.txt'; echo mine >old.txt; refuses 4 undo $LOG`,
	"later permissions are spared":        `work 'echo plum >old.txt'; chmod 600 old.txt; refuses 4 undo $LOG; says 'from 644 to 600'`,
	"later permissions alone are left":    `work 'chmod 640 old.txt'; chmod 600 old.txt; refuses 0 undo $LOG`,
	"a folder with later work in the way": `work 'rm old.txt; mkdir old.txt'; touch old.txt/mine; refuses 4 undo $LOG; says 'a folder with other files'`,
	"a file in the way of a folder":       `mkdir empty; work 'rmdir empty'; touch empty; refuses 4 undo $LOG`,
	"a link that has come since":          `work 'echo x >src/new'; mv src ../moved; ln -s ../moved src; refuses 4 undo $LOG; test -f ../moved/new`,
	"a large file": `work 'head -c 9000000 /dev/zero >large; echo plum >old.txt'; refuses 4 undo $LOG; says 'larger than 8 MiB'
		rm large; exits 0 cstream undo $LOG; same "$(cat old.txt)" prune; refuses 4 redo $LOG`,
	"--only takes the folders along, and what is above": `before=$(snap); cd src; work 'mkdir -p a/b; echo x >a/b/f; echo x >keep; rm ../old.txt'
		exits 0 cstream undo --only '**/f' $LOG; test ! -e a; test ! -e ../old.txt
		exits 0 cstream undo --only '!keep' $LOG; rm keep; same "$(snap)" "$before"`,
	"a masked copy": `echo DB_PASSWORD=vN4qz8Tw2LpX7r >conf; echo '***' >stars; work 'rm conf stars'
		for format in 4 3; do
			cstream --json --redact always $LOG >../copy; refuses 4 undo ../copy; says 'conf: its content is masked'
			test $format = 3 || { silent stars; same "$(grep -c '"content_checksum":"\*\*\*"' ../copy)" 1; }
			format3
		done
		exits 0 cstream undo $LOG; grep -q vN4qz8 conf; test -f stars`,

	"the latest run of this work tree": `git worktree add -q inner; echo inner >.git/info/exclude; work 'echo one >one'; work 'echo two >two'
		(cd inner; work 'echo three >three'); rm -rf inner; exits 0 cstream undo $LOG; test -f one; test ! -e two`,
	"between logs the clock decides": `LOG=$TOP/b; work 'echo one >one'; LOG=$TOP/a; work 'echo two >two'
		exits 0 cstream undo ../a ../b; test -f one; test ! -e two`,
	"never an earlier run": `work 'echo one >one'; cp $LOG ../first; work 'echo two >two'
		sed '$d' $LOG >../cut; refuses 4 undo ../cut; says 'the log ends before they are recorded'
		grep -v '"path":"two"' $LOG >../cut; refuses 4 undo --only one ../cut
		(cat ../first; printf '{"type":"system","subt') >../cut; refuses 4 undo ../cut; says ../cut:1
		(cat ../first; WORK=true ../worker </dev/null) >../cut; refuses 2 undo ../cut; says 'cstream diff'
		(cat ../first; echo '{"type":"thread.started"}') >../cut; refuses 2 undo ../cut
		work true --tree none; refuses 2 undo $LOG`,
	"a process of two runs": `cstream text --tree . --log $LOG -- sh -c 'WORK="echo one >one" ../worker; WORK=true ../worker' </dev/null
		refuses 2 undo $LOG:1; says 'shared its process'; exits 0 cstream undo $LOG; test ! -e one`,
	"another work tree": `(umask 002; git clone -q . ../other); cd src; work 'echo plum >trees.txt; echo x >new; chmod 4700 new'; cd ../../other
		exits 2 cstream redo --tree . $LOG; says '--tree src'; exits 0 cstream redo --tree src $LOG
		same "$(ls -l src | cut -c 1-10 | sed 1d | xargs)" '-rwx------ -rw-rw-r--'; exits 0 cstream undo --tree src $LOG; same "$(git status --porcelain)" ''`,
	"a subfolder for a run at the top": `work 'echo x >new'; exits 0 cstream undo $LOG; mkdir -p below
		exits 2 cstream redo --tree below $LOG; says 'at the top of its work tree'; test ! -e below/new
		git init -q ../unrelated; mkdir ../unrelated/vendor; exits 0 cstream redo --tree ../unrelated/vendor $LOG; test -e ../unrelated/vendor/new`,
	"the run's own subfolder as the tree": `cd src; work 'echo x >new'; exits 0 cstream undo --tree . $LOG; test ! -e new`,
	"bad words": `work 'echo x >new'; for words in "--json $LOG" "-p x" missing "$LOG:2" "--tree missing $LOG" "--tree= $LOG" /dev/null; do refuses 2 undo $words; done
		refuses 2 redo --tree . ''; says empty; cstream undo <$LOG >/dev/null; test ! -e new`,

	"format 3": `chmod 700 old.txt; chmod 600 .gitignore; before=$(snap); cd src
		work 'chmod -x ../old.txt; echo x | tee -a ../.gitignore >new; rm trees.txt; mkdir -p trees.txt/a; echo x >trees.txt/a/f; git commit -qam work'; format3
		exits 0 cstream undo $LOG; same "$(snap)" "$before"; says 'format 3'; says "git reset $(git rev-parse HEAD~)"`,

	"HEAD goes back": `for start in true 'git checkout -q --detach' 'git checkout -q --orphan "a;b"; git rm -q --cached -r .'; do
			eval "$start"; state() { git status --porcelain --branch; git rev-parse -q --verify HEAD || :; snap; }; before=$(state)
			work 'git checkout -qB other; echo plum >old.txt; git add -A; git commit -qm work'
			exits 0 cstream undo $LOG; eval "$(sed -n 's/.*to go back: //p' $TOP/said)" >/dev/null; same "$(state)" "$before"
			exits 0 cstream undo $LOG; silent 'HEAD moved'; git checkout -qf main; git branch -qD other
		done`,
	"no command for another HEAD": `git clone -q . ../other; work 'echo plum >old.txt; git commit -qam work'; cd ../other
		exits 0 cstream redo --tree . $LOG; says 'moved HEAD'; silent 'git reset'; git commit -qam mine
		exits 0 cstream undo --tree . $LOG; says 'moved HEAD'; silent 'git reset'`,
	"an agent that works in a subfolder": `before=$(snap); printf '#!/bin/sh\ncd src; exec $TOP/worker' >../inner; chmod +x ../inner
		work 'rm trees.txt ../old.txt' --agent ../inner; same "$(cstream diff -q .path $LOG | xargs)" 'old.txt src/trees.txt'
		exits 0 cstream undo $LOG; same "$(snap)" "$before"`,
	"the patch of format 3": `rm -rf .git; git init -q --object-format=sha256; git add .; git commit -qm start; before=$(snap)
		(cd src; work 'printf "\\0" >blob; rm ../old.txt'); format3; cstream diff $LOG | git apply -R; same "$(snap)" "$before"`,
	"the patch of a pipe": `cd src; printf '{"type":"system","subtype":"init","cwd":"%s"}\n' "$PWD" >$LOG
		for path in a ../b ../../c; do
			echo '{"type":"tool_call","subtype":"completed","tool_call":{"editToolCall":{"args":{"path":"'$path'"},"result":{"success":{"afterFullFileContent":"x"}}}}}' >>$LOG
		done; cd /; same "$(cstream diff -q .path $LOG 2>/dev/null | xargs)" 'src/a b'`,
	"ignored files are named": `echo '*.log' >.git/info/exclude; echo x | tee a.log b.log >same.log; mkdir build; sleep 0.02
		work 'mv a.log build; echo y >>b.log; touch c.log new'; exits 0 cstream undo $LOG
		for line in 'deleted.*: a.log' 'modified.*: b.log, build' 'created.*: c.log'; do grep -q "$line" ../said; done; silent same.log; says 'redo brings'
		work 'touch new'; exits 0 cstream undo $LOG; silent cstream:`,
	"leftovers of a killed undo": `before=$(snap); work 'mkdir new; echo x >new/f; echo plum >old.txt'; touch new/.cstream-undo-A .cstream-undo-B
		exits 0 cstream undo $LOG; same "$(snap)" "$before"`,
	"a full disk": `seq 50000 >large; work 'rm large; echo x >new; echo plum >old.txt'; now=$(snap)
		(ulimit -f 50; exits 2 cstream undo $LOG); says 'nothing was changed'; same "$(snap)" "$now"`,
	"root leaves the owner": `test "$(id -u)" = 0 || exit 0; ln -s old.txt link; chown -hR 1001 .; before=$(snap)
		work 'rm -r src link; echo x >>old.txt'; exits 0 cstream undo $LOG; same "$(snap)" "$before"`,

	"a forged log": `ln -s .git git; ln -s .. up; mkdir ../outside; all=$(find .. ! -name said ! -name log | sort)
		for files in '../outside/f 100644 x' "$TOP/outside/f 100644 x" '.git/hooks/f 100755 x' 'src/.GIT/config 100644 x' 'git/f 100644 x' 'up/outside/f 100644 x' \
			'l 120000 .git l/f 100644 x' 'l 120000 .git l/f 120000 x' '. 100644 x' 'a\u0000b 100644 x' 'f 100644 x ./f 100644 y'; do
			forge fine 100644 x $files; refuses 4 redo $LOG; refuses 4 redo --tree . $LOG
		done
		same "$(find .. ! -name said ! -name log | sort)" "$all"
		forge '\u001b[2Jx' 100644 x; exits 0 cstream redo $LOG; says '"\033[2Jx"'`,
}

func TestUndo(t *testing.T) {
	testtool.Need(t, "git")
	for name, script := range undoScenes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newSite(t, t.TempDir(), "").sh("tree", undoPrelude+script)
		})
	}
}

func TestUndoInFoldersThatCannotBeWritten(t *testing.T) {
	testtool.Need(t, "git")
	if testtool.RerunUnprivileged(t) {
		return
	}
	s := newSite(t, t.TempDir(), "")
	defer s.sh(".", "chmod -R u+rwx .")
	s.sh("tree", undoPrelude+`mkdir -p closed/in; echo x >closed/in/f; chmod -R a-w closed
		both 'chmod -R u+w closed; rm -r closed; echo plum >src/trees.txt; mkdir new; touch new/f; chmod a-w src new'
		both 'chmod u+w src; rm src/trees.txt; chmod u-w src'
		mkdir shut; work 'echo x >old.txt; touch shut/f; chmod 0 shut'; chmod 700 shut
		refuses 4 undo $LOG; says 'cannot read shut'; exits 0 cstream undo --only old.txt $LOG; says 'not recorded'`)
}

func TestUndoAndRedoOfRandomWork(t *testing.T) {
	t.Parallel()
	testtool.Need(t, "git")
	more := []string{
		"chmod 600 %[1]s; chmod -R u+rwX %[1]s", "chmod 2775 %[1]s", "rm -rf %[1]s; mkdir -p %[1]s/e/f", "rmdir %[1]s", "rm -rf %[1]s; ln -s src %[1]s",
		"git clean -fdq", "cp -R %[1]s %[2]s", "ln %[1]s %[2]s",
	}
	scripts := rapid.Custom(func(t *rapid.T) [2]string { return [2]string{steps(t, "before", more...), steps(t, "work", more...)} })
	for seed := range 60 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			script := scripts.Example(seed)
			t.Log(script)
			s := newSite(t, t.TempDir(), script[0])
			s.env = append(s.env, "SCRIPT="+script[1])
			s.sh("tree", undoPrelude+`both "$SCRIPT"`)
		})
	}
}
