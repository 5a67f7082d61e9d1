//go:build unix

package cli_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/cstream/cstream/internal/testtool"
)

func TestTheLogOutlivesWhatTheRunDoesToIt(t *testing.T) {
	t.Parallel()
	testtool.Need(t, "git")
	const another = `WORK=true cstream text --tree none --agent $TOP/worker -p Another --log logs/run`
	for name, c := range map[string]struct{ before, log, work, want string }{
		"git clean":               {work: "git clean -fdq", want: "Earlier Work"},
		"git clean of a folder":   {log: "logs/", work: "git clean -fdq", want: "Work"},
		"git stash":               {work: "git stash -uq; git stash pop -q", want: "Earlier Work"},
		"a reset to a commit":     {before: "git add -A; git commit -qm log; sleep 0.06; git status >/dev/null", work: "git reset -q --hard HEAD~", want: "Earlier Work"},
		"a start cut in mid-line": {work: "head -c 50 logs/run >x; mv x logs/run", want: "Earlier Work"},
		"another log begun there": {work: "rm logs/run; " + another, want: "Another Work"},
		"a torn log begun there":  {work: another + "; rm logs/run; " + another + "; truncate -s -1 logs/run", want: "Another Work"},
		"an edit of every file":   {work: "sed -i s/Earlier/Later/ logs/run", want: "Earlier Work"},
		"a link":                  {work: "ln -sf $TOP/outside/run logs/run", want: "Earlier Work"},
		"a link to nothing":       {work: "ln -sf $TOP/outside/new logs/run", want: "Earlier Work"},
		"a link for its folder":   {work: "rm -r logs; ln -s $TOP/outside logs", want: "Earlier Work"},
		"the user's own link":     {before: "mv logs/run real; ln -s ../real logs/run", work: "rm real", want: "Earlier Work"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			log := cmp.Or(c.log, "logs/run")
			s := newSite(t, t.TempDir(), "mkdir logs ../outside; : >../outside/run; WORK=true cstream text --agent $TOP/worker -p Earlier --log "+log+"; "+cmp.Or(c.before, ":"))
			s.env = append(s.env, "WORK="+c.work)
			live := s.run("tree", "", "cstream", "text", "--agent", s.top+"/worker", "-p", "Work", "--log", log, "--patch", "logs/patch")
			saved := s.run("tree", "", "cstream", "runs", "-q", ".prompt", log)
			if live.status != 0 || saved.status != 0 || strings.Join(strings.Fields(saved.stdout), " ") != c.want {
				t.Errorf("live: %+v\nsaved: %+v", live, saved)
			}
			s.sh(".", `test "$(ls outside)" = run; test ! -s outside/run; test -f tree/logs/patch; test -z "$(find -L tree/logs -type f ! -name patch ! -perm 600)"`)
			if changed := s.run("tree", "", "cstream", "tools", "--changed", log).stdout; strings.Contains(changed, "logs/run") {
				t.Errorf("the log is among the changes: %s", changed)
			}
			if c.work == "rm logs/run; "+another {
				s.sh(".", `test "$(cstream runs -q .prompt tmp | xargs)" = "Earlier Work"`)
			}
			if c.before != "" && strings.Contains(c.before, "ln -s") {
				s.sh("tree", "test -L logs/run")
			}
		})
	}
}

func TestALogThatCannotBePutBackIsSavedElsewhere(t *testing.T) {
	t.Parallel()
	testtool.Need(t, "git")
	for _, work := range []string{"rm log; mkdir log", "rm log; mkfifo log", "rm log; ln old.txt log", "rm log; gzip <old.txt >log"} {
		s := newSite(t, t.TempDir(), "")
		if got := s.work(work, "tree/log"); got.status != 2 || !strings.Contains(got.stderr, "it is saved as "+s.top+"/tmp/") {
			t.Errorf("%s: got %+v", work, got)
		}
		s.sh(".", `test "$(cstream runs -q .prompt tmp)" = Work; test "$(cat tree/old.txt)" = prune`)
	}
}

func TestALogThatWasTruncatedIsAnError(t *testing.T) {
	t.Parallel()
	testtool.Need(t, "git")
	got := newSite(t, t.TempDir(), "").work("until grep -q started log; do sleep 0.01; done; : >log", "tree/log")
	if got.status != 2 || !strings.Contains(got.stderr, "truncated") {
		t.Errorf("got %+v", got)
	}
}

func TestASlowLookAfterASignalIsWaitedFor(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir(), `mkdir ../bin; printf '#!/bin/sh\nif rm $TOP/slow 2>/dev/null; then sleep 7; fi; exec %s "$@"' `+testtool.Need(t, "git")+` >../bin/git; chmod +x ../bin/git`)
	s.sh("tree", `PATH=$TOP/bin:$PATH WORK='echo plum >old.txt; touch $TOP/slow; sleep 99' cstream text --agent $TOP/worker -p Work --log ../log --patch ../patch --report ../report &
		until test -e ../slow; do sleep 0.05; done; kill $!; wait $! || test $? = 143
		grep -q plum ../patch; grep -q plum ../report; cstream diff ../log | grep -q plum`)
}
