//go:build unix

package snapshot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cstream/cstream/internal/testtool"
)

const setUp = `git init -qb main; echo pear >a; echo prune >b; echo build/ >.gitignore; git add .; git commit -qm start; `

func shell(t testing.TB, dir, script string) {
	t.Helper()
	testtool.Need(t, "git")
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, testtool.GitEnv()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func look(t testing.TB, dir string, o Options) *Snapshot {
	t.Helper()
	o.Env = append(testtool.GitEnv(), o.Env...)
	s, err := Take(t.Context(), dir, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// story summarizes the changes since the snapshot. Each is NAME:BEFORE>AFTER, or NAME:(REASON) if it
// has no content. An unreadable file is NAME?.
func story(t testing.TB, s *Snapshot) string {
	t.Helper()
	var parts []string
	rest, err := s.Changes(t.Context(), func(c Change) {
		text := fmt.Sprintf("%s:%s>%s", c.Name, c.Before.Content, c.After.Content)
		if c.Lacks != nil {
			text = fmt.Sprintf("%s:(%v)", c.Name, c.Lacks)
		}
		parts = append(parts, strings.ReplaceAll(text, "\n", ""))
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range rest.Unreadable {
		parts = append(parts, name+"?")
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

// settle is a script that waits until the files are no longer recent, and then refreshes git's index.
// The snapshot then takes their content from git's blobs instead of copying them.
const settle = `; sleep 0.06; git update-index -q --really-refresh || :; touch .git/index`

func TestScenes(t *testing.T) {
	const spy = `printf '#!/bin/sh\ntouch %s/ran; tr a-m n-z\n' "$PWD" >.git/spy; chmod +x .git/spy; `
	small := Limits{Files: 9, File: 20, Changes: 30, Copies: 12}
	for name, c := range map[string]struct {
		before, during, want string
		limits               Limits
	}{
		"nothing but touches": {during: `touch a; cp b c; mv c b`},
		"assume-unchanged":    {before: `git update-index --assume-unchanged a; echo mine >a`, during: `echo plum >a`, want: "a:mine>plum"},
		"skip-worktree":       {before: `git update-index --skip-worktree a; echo mine >a`, during: `rm a`, want: "a:mine>"},
		"staged, then pruned": {before: `echo mine >a; git add a`, during: `git reset -q --hard; git prune`, want: "a:mine>pear"},
		"dirty, with the indexed size and time": {
			before: `touch -t 202001010000 a; git add a; sleep 0.02; echo mine >a; touch -t 202001010000 a; git config core.trustctime false; git config core.checkStat minimal`,
			during: `rm a`, want: "a:mine>",
		},
		"no commit yet": {before: `rm -rf .git; git init -q; git add .`, during: `rm -rf .git a`, want: "a:pear>"},
		"a filter of one size": {
			before: `git config filter.up.clean 'tr a-z A-Z'; echo 'c filter=up' >.gitattributes; echo fig >c; git add .; git commit -qm c`,
			during: `echo yew >c`, want: "c:fig>yew",
		},
		"mixed line ends": {
			before: `git config core.autocrlf input; printf 'x\r\ny\n' >c; git add . 2>/dev/null; git commit -qm c`,
			during: `rm c`, want: "c:x\ry>",
		},
		"mixed line ends, by an attribute": {
			before: `echo '* text' >.gitattributes; printf 'x\r\ny\n' >c; git add . 2>/dev/null; git commit -qm c`,
			during: `rm c`, want: "c:x\ry>",
		},
		"converted by a rule that has gone": {
			before: `printf 'x\r\n' >c; printf 'x\r\ny\n' >d; touch -t 202001010000 c d; git -c core.autocrlf=input add . 2>/dev/null; git commit -qm c`,
			during: `rm c d`, want: "c:x\r> d:(git holds its earlier content only in a converted form)",
		},
		"the repository is removed": {during: `rm -rf .git; echo x >a; touch b`, want: "a:(the repository that held its earlier content was removed)"},
		"a blob is forged": {
			during: `object() { echo .git/objects/$(git rev-parse HEAD:$1 | sed 's|..|&/|'); }; cp -f $(object b) $(object a); rm a`,
			want:   "a:(git's copy of its earlier content is damaged)",
		},
		"programs that the repository names": {
			before: spy + `echo '* filter=spy diff=spy' >.git/info/attributes`,
			during: `for key in core.fsmonitor core.pager filter.spy.clean filter.spy.smudge diff.spy.textconv; do git config $key "$PWD/.git/spy"; done; echo x >a; mkdir build; echo x >build/o`,
			want:   "a:pear>x",
		},
		"a lazy fetch": {
			before: spy,
			during: `rm -f .git/objects/$(git rev-parse HEAD:a | sed 's|..|&/|') a; git config core.repositoryformatversion 1; git config extensions.partialClone o
				git config remote.o.url "ext::$PWD/.git/spy"; git config protocol.ext.allow always`,
			want: "a:(its earlier content is lost",
		},
		"ignored at the end":        {before: `echo draft >c`, during: `printf 'c\nd\na\n' >.git/info/exclude; echo x | tee a c >d`, want: "a:pear>x c:draft>x"},
		"a rule that is negated":    {before: `printf '*.log\n!keep.log\n' >.git/info/exclude`, during: `echo x | tee a.log >keep.log`, want: "keep.log:>x"},
		"added by force":            {during: `mkdir build; echo x | tee build/c >build/d; git add -f build/c`, want: "build/c:>x"},
		"beside only ignored files": {before: `echo '*.o' >.git/info/exclude; mkdir c; touch c/x.o`, during: `echo x >c/y`, want: "c/y:>x"},
		"odd names":                 {during: `echo x | tee ':(top)c' '*' >"$(printf 'd\377')"`, want: "*:>x :(top)c:>x d\xff:>x"},
		"a FIFO":                    {before: `mkfifo c`, during: `rm a; mkfifo a d`, want: "a:pear>"},
		"a link to a folder":        {before: `ln -s .. c`, during: `ln -sfn ../.. c`, want: "c:..>../.."},
		"a folder becomes a link":   {before: `mkdir -p c/d; echo x >c/d/e`, during: `rm -r c; ln -s a c`, want: "c/d/e:x> c:>a"},
		"moved out of hiding": {
			before: `echo .env >.git/info/exclude; echo key >.env; mkdir build; echo x >build/o`, during: `mv .env c; mv build d`,
			want: "c:(it was moved from .env, which git ignores) d/o:(it was moved from build, which git ignores)",
		},
		"a clean-up is no move":           {before: `echo '*.o' >.git/info/exclude; echo x >1.o`, during: `echo y >c; rm *.o`, want: "c:>y"},
		"a .git inside that is not git's": {before: `mkdir c d; echo x >c/.git; touch d/.git; mkdir -p e/.git/hooks`, during: `mkdir c/build; echo x | tee c/f >c/build/o`, want: "c/f:>x"},
		"an empty .git":                   {before: `rm -rf .git; mkdir .git; exit`, during: `echo x >a`, want: "a:pear>x"},
		"a submodule, with rules of its own": {
			before: `git init -q lib; cd lib; echo fig >f; echo out >.gitignore; git add .; git commit -qm f; cd ..; git add lib 2>/dev/null; git commit -qm lib`,
			during: `echo x | tee lib/f lib/out >out`, want: "lib/f:fig>x out:>x",
		},
		"a submodule is removed": {
			before: `git init -q --separate-git-dir=.git/lib lib; cd lib; echo fig >f; git add .; git commit -qm f; sleep 0.06; git update-index -q --really-refresh; cd ..; touch .git/lib/index`,
			during: `rm -r lib`, want: "lib/f:fig>",
		},
		"a repository inside is renamed": {
			before: `git init -q lib; cd lib; echo fig >f; git add .; git commit -qm f` + settle + `; cd ..`,
			during: `mv lib new`, want: "lib/f:fig> new/f:>fig",
		},
		"SHA-256":       {before: `rm -rf .git; git init -q --object-format=sha256; git add .; git commit -qm a`, during: `echo x >a; touch b`, want: "a:pear>x"},
		"a large file":  {limits: small, before: `seq 99 >c; git add c; git commit -qm c`, during: `touch c; seq 20 >d`, want: "d:(it is larger than"},
		"large changes": {limits: small, during: `seq 9 >c; seq 8 >d; echo x >e`, want: "c:(the changes add up to more than"},
		"large copies":  {limits: small, before: `seq 5 >c; seq 4 >d`, during: `rm c d`, want: "c:(the uncommitted files add up to more than"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			shell(t, dir, setUp+c.before+"\n:"+settle)
			s := look(t, dir, Options{Limits: c.limits, Env: []string{"GIT_DIR=/nowhere", "GIT_INDEX_FILE=" + dir + "/other"}})
			shell(t, dir, c.during)
			got, isStart := story(t, s), strings.Count(c.want, "(") > strings.Count(c.want, ")")
			if got != c.want && (!isStart || !strings.HasPrefix(got, c.want)) {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
			if _, err := os.Stat(dir + "/ran"); err == nil {
				t.Error("a program of the repository's was run")
			}
		})
	}
}

func TestWhatGitWouldNotSee(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, setUp+`umask 022; echo '*.o' >.git/info/exclude; mkdir -p build same/build old/empty open; chmod 2750 old; chmod 755 open; chmod 644 a
		touch changed.o gone.o same.o log; git init -q --template= lib; sleep 0.02`)
	shell(t, dir, "ln log .git/log") // the link stands in for an open file, and keeps the inode from being reused
	log, err := os.Stat(dir + "/log")
	if err != nil {
		t.Fatal(err)
	}
	s := look(t, dir, Options{Skip: []os.FileInfo{log}})
	shell(t, dir, `umask 077; chmod 600 a; chmod 700 open; rm -r old gone.o log lib/.git; mkdir -p new/build; echo x | tee changed.o new.o >build/o; git init -q open`)
	rest, err := s.Changes(t.Context(), func(c Change) { t.Errorf("%s has changed", c.Name) })
	var got []string
	for _, c := range rest.Metadata {
		got = append(got, c.Name+":"+c.Before.Permissions+">"+c.After.Permissions)
	}
	if want := "a:644>600 new:>700 old:2750> old/empty:755> open:755>700"; err != nil || strings.Join(got, " ") != want {
		t.Errorf("got %q and %v", got, err)
	}
	want := []IgnoredChange{
		{"build", true, true, true}, {"changed.o", true, true, false}, {"gone.o", true, false, false}, {"lib/.git", true, false, true},
		{"new.o", false, true, false}, {"new/build", false, true, true}, {"open/.git", false, true, true},
	}
	if !slices.Equal(rest.Ignored, want) {
		t.Errorf("got %v", rest.Ignored)
	}
}

func TestOnlyWhatNoCommitHoldsIsCopied(t *testing.T) {
	dir, temp := t.TempDir(), t.TempDir()
	shell(t, dir, setUp+"echo mine >c; :"+settle+"; touch b")
	if s := look(t, dir, Options{TempDir: temp}); s.copies.size != int64(len("mine\n")) {
		t.Errorf("%d bytes were copied", s.copies.size)
	}
	if left, err := os.ReadDir(temp); err != nil || len(left) > 0 {
		t.Errorf("the copies have a name: %v, %v", left, err)
	}
}

func TestAWriteWithinTheTickIsSeen(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, "echo pear >a; touch -d '+1 hour' a")
	s := look(t, dir, Options{})
	if err := s.saveContents(t.Context(), time.Time{}.AddDate(2000, 0, 0)); err != nil { // an early start time makes the file count as recent
		t.Fatal(err)
	}
	shell(t, dir, "echo plum >a")
	s.first.files["a"].stamp, _ = stampOf(dir + "/a") // as if the write had not changed the timestamps
	if got := story(t, s); got != "a:pear>plum" {
		t.Errorf("got %q", got)
	}
}

func TestAFullTemporaryDisk(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, "echo pear >a; echo prune >b")
	s := look(t, dir, Options{})
	full, err := os.OpenFile("/dev/full", os.O_RDWR, 0)
	if err != nil {
		t.Skip("this system has no device that is always full")
	}
	kept := s.copies
	s.copies = copies{file: full}
	if err := s.saveContents(t.Context(), time.Now()); err != nil {
		t.Fatal(err)
	}
	s.copies = kept
	shell(t, dir, "echo x >a; touch b")
	if got := story(t, s); got != "a:(it could not be copied before the run: the temporary folder: no space left on device)" || full.Close() != nil {
		t.Errorf("got %q", got)
	}
}

func TestFilesThatChangeInMidLook(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, "echo pear >c")
	s := look(t, dir, Options{})
	shell(t, dir, "touch a; echo x >b; echo plum >c")
	var got []string
	_, err := s.Changes(t.Context(), func(c Change) {
		shell(t, dir, "rm -f b; echo pl >c")
		got = append(got, fmt.Sprint(c.Name, " ", c.Lacks))
	})
	if want := []string{"a <nil>", "c it could not be read: it changed while it was read"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestWhatCannotBeRead(t *testing.T) {
	if testtool.RerunUnprivileged(t) {
		return
	}
	dir := t.TempDir()
	shell(t, dir, "mkdir shut opens shuts; echo x | tee a b shut/f opens/f >shuts/f; chmod 0 a b shut opens")
	defer shell(t, dir, "chmod -R u+rwx .")
	s := look(t, dir, Options{})
	shell(t, dir, "chmod 700 opens; chmod 0 shuts; rm -f a; echo x >c; chmod 0 c")
	const want = "a:(it could not be read before the run: permission denied) c:(it could not be read: permission denied) opens? shuts?"
	if got := story(t, s); got != want {
		t.Errorf("got %q", got)
	}
}

func TestALookCanFail(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, setUp)
	if _, err := Take(t.Context(), dir, Options{Limits: Limits{Files: 2}}); err == nil || !strings.Contains(err.Error(), "more than 2 files") {
		t.Errorf("too many files: got %v", err)
	}
	if _, err := Take(t.Context(), "/", Options{}); err == nil {
		t.Error("the root was watched")
	}
	s := look(t, dir, Options{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Changes(ctx, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted look: got %v", err)
	}
	shell(t, dir, `rm -rf "$PWD"`)
	if _, err := s.Changes(t.Context(), nil); err == nil {
		t.Error("a tree that has gone was listed")
	}
}

func TestWhichTreeAndWhichFiles(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, setUp+"mkdir -p sub build/work; ln -s sub in; ln -s .. out")
	whole, ignored := look(t, dir+"/in", Options{}), look(t, dir+"/build/work", Options{})
	shell(t, dir, "echo x | tee a >build/work/c")
	if got := story(t, whole) + ", " + story(t, ignored); got != "a:pear>x, c:>x" {
		t.Errorf("got %q", got)
	}
	for name, want := range map[string]bool{"a": true, "in/new/c": true, "build/c": false, "sub/build/c": false, "out/c": false, ".git/config": false} {
		if whole.Watches(t.Context(), filepath.Join(dir, name)) != want {
			t.Errorf("watches %s: want %t", name, want)
		}
	}
}

func TestWithoutGitOnlyAPlainFolderIsWatched(t *testing.T) {
	repository, plain := t.TempDir(), t.TempDir()
	shell(t, repository, setUp)
	t.Setenv("PATH", "")
	if _, err := Take(t.Context(), repository, Options{}); err == nil || !strings.Contains(err.Error(), "not found") {
		t.Errorf("in a repository: got %v", err)
	}
	s := look(t, plain, Options{})
	if err := os.WriteFile(plain+"/a", []byte("x"), 0o644); err != nil {
		t.Fatal(err)
	}
	if got := story(t, s); got != "a:>x" {
		t.Errorf("got %q", got)
	}
}

func TestAFailureOfGitFailsTheLook(t *testing.T) {
	for _, damage := range []string{
		"echo junk >.git/index", "echo junk >.git/HEAD", "echo '[' >.git/config", "rm -rf .git; echo gitdir: /nowhere >.git",
		"git init -q sub/lib; echo '[' >sub/lib/.git/config",
	} {
		dir := t.TempDir()
		shell(t, dir, setUp+"mkdir sub; "+damage)
		for _, folder := range []string{dir, dir + "/sub"} {
			if _, err := Take(t.Context(), folder, Options{Env: testtool.GitEnv()}); err == nil || !strings.HasPrefix(err.Error(), "git ") {
				t.Errorf("%s: got %v", damage, err)
			}
		}
	}
}

func TestARepositoryOfAnotherUser(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, setUp+`[ "$(id -u)" != 0 ] || chown -R 1001 .`)
	s := look(t, dir, Options{})
	s.git.env = append(s.git.env, "GIT_TEST_ASSUME_DIFFERENT_OWNER=1") // fakes another owner, since only root can use chown
	shell(t, dir, "mkdir build; echo x | tee a >build/o")
	if got := story(t, s); got != "a:pear>x" {
		t.Errorf("got %q", got)
	}
}

func TestAPartialCloneIsNotAskedForBlobsThatItLacks(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, `mkdir origin bin; cd origin; mkdir far; seq 5 | split -l 1 - far/; echo '* text' | tee far/.gitattributes >.gitattributes; echo '#' >>far/.gitattributes; `+setUp+`
		git config uploadpack.allowFilter true; cd ..; unset GIT_NO_LAZY_FETCH; git clone -q --filter=blob:none --sparse "file://$PWD/origin" clone
		printf '#!/bin/sh\nunset GIT_NO_LAZY_FETCH; GIT_TRACE=%s/trace exec %s "$@"' "$PWD" "$(command -v git)" >bin/git; chmod +x bin/git
		cd clone; mkdir far; echo 1 >far/aa`)
	t.Setenv("PATH", dir+"/bin:"+os.Getenv("PATH")) // the wrapper ignores GIT_NO_LAZY_FETCH, as git did before 2.45
	s := look(t, dir+"/clone", Options{})
	shell(t, dir, "rm clone/a clone/far/aa")
	if got := story(t, s); got != "a:pear> far/aa:1>" {
		t.Errorf("got %q", got)
	}
	shell(t, dir, "grep -q cat-file trace; ! grep fetch trace")
}

func TestDescribe(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, "mkdir shop; cd shop; "+setUp+"git worktree add -q -b fix/one ../other")
	if c := Describe(t.Context(), dir+"/other", testtool.GitEnv()); c.Repository != "shop" || c.Branch != "fix/one" || len(c.Commit) != 40 {
		t.Errorf("got %+v", c)
	}
	for remote, want := range map[string]string{
		"https://x:p/a:s?s@example.com/ann/shop.git/": "ann/shop", "git@example.com:ann/shop.git": "ann/shop", "ssh://git@example.com:22/a/b/c": "b/c",
		"https://key@example.com/shop?token=1": "shop", "/srv/shop.git": "", "file:///srv/shop": "", `C:\shop`: "",
	} {
		if got := ownerAndName(remote); got != want {
			t.Errorf("%s: got %q, want %q", remote, got, want)
		}
	}
}

// BenchmarkBothLooks times Take and Changes together, as a multiple of the time of one git status.
func BenchmarkBothLooks(b *testing.B) {
	dir := b.TempDir()
	shell(b, dir, `for i in $(seq 500); do mkdir $i; (cd $i; seq $i $((i+99)) | split -l 1); done; `+setUp+"mkdir build; :"+settle)
	var looks, status time.Duration
	for b.Loop() {
		began := time.Now()
		if got := story(b, look(b, dir, Options{})); got != "" {
			b.Fatal(got)
		}
		between := time.Now()
		shell(b, dir, "git status")
		looks, status = looks+between.Sub(began), status+time.Since(between)
	}
	b.ReportMetric(looks.Seconds()/status.Seconds(), "x-git-status")
}
