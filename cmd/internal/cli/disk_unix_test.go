//go:build unix

package cli_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"github.com/cstream/cstream/bench/gen"
	"github.com/cstream/cstream/internal/testtool"
)

// worker is a stand-in agent that runs $WORK as one shell call, so its stream does not show which files
// changed.
const worker = `#!/bin/sh
cat >/dev/null
call='{"type":"tool_call","session_id":"s","call_id":"1","tool_call":{"shellToolCall":{"args":{"command":"work"},"result":{"success":{}}}},"subtype":'
echo '{"type":"system","subtype":"init","session_id":"s","cwd":"'"$PWD"'"}'
echo "$call"'"started"}'
sh -ec "$WORK" >&2 || exit 9
echo "$call"'"completed"}'
echo '{"type":"result","subtype":"success","session_id":"s"}'
`

// A site is a test's folder. It holds a git repository named tree, and the worker script.
type site struct {
	rapid.TB
	top string
	env []string
}

func newSite(t rapid.TB, top, before string) site {
	s := site{t, must(filepath.EvalSymlinks(top)), nil}
	s.env = append(testtool.GitEnv(), "TOP="+s.top, "TMPDIR="+s.top+"/tmp")
	must(0, os.WriteFile(s.top+"/worker", []byte(worker), 0o755))
	s.sh(".", "mkdir tree tmp; cd tree; git init -qb main; mkdir src; echo pear >src/trees.txt; echo prune >old.txt; echo build/ >.gitignore\n"+
		"git add .; git commit -qm start\n"+before)
	return s
}

func (s site) run(dir, stdin, program string, args ...string) outcome {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = filepath.Join(s.top, dir), s.env
	return run(cmd, []byte(stdin))
}

func (s site) sh(dir, script string) {
	if got := s.run(dir, "", "sh", "-ec", script); got.status != 0 {
		s.Helper()
		s.Fatalf("status %d:\n%s%s", got.status, got.stdout, got.stderr)
	}
}

// work makes cstream start the worker in the repository with script as $WORK, and list the changed files.
func (s site) work(script, log string, flags ...string) outcome {
	return s.workIn("tree", script, log, flags...)
}

func (s site) workIn(dir, script, log string, flags ...string) outcome {
	s.env = append(slices.Clip(s.env), "WORK="+script)
	return s.run(dir, "", "cstream", append(flags, "tools", "--changed", "-z", "--agent", s.top+"/worker", "-p", "Work", "--log", filepath.Join(s.top, log))...)
}

// files returns the executable bit and content, or the link target, of each file under dir for which
// keep returns true. The keys are paths relative to dir.
func (s site) files(dir string, keep func(name string) bool) map[string]string {
	all, dir := map[string]string{}, filepath.Join(s.top, dir)
	must(0, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch name := strings.TrimPrefix(path, dir+"/"); {
		case err != nil || entry.IsDir() || !keep(name):
		case entry.Type() == fs.ModeSymlink:
			all[name] = "link " + must(os.Readlink(path))
		default:
			all[name] = fmt.Sprintf("%o %q", must(entry.Info()).Mode()&0o100, must(os.ReadFile(path)))
		}
		return err
	}))
	return all
}

// checkPatch applies the log's patch to the copy of the tree from before the run, and checks that the
// copy then equals the tree. It then reverses the patch, and checks that the copy is as it was.
func (s site) checkPatch(log string, keep func(name string) bool) {
	before, patch := s.files("copy", keep), s.run(".", "", "cstream", "diff", log).stdout
	for i, want := range []map[string]string{s.files("tree", keep), before} {
		applied := s.run("copy", patch, "git", []string{"apply", "--allow-empty", "-R"}[:2+i]...)
		if got := s.files("copy", keep); !maps.Equal(got, want) {
			s.Fatalf("step %d: %s\ngot  %q\nwant %q\n%s", i, applied.stderr, got, want, patch)
		}
	}
}

func outsideGit(name string) bool { return !strings.HasPrefix(name, ".git/") }

const copyTree = "cp -Rp tree copy; rm -rf copy/.git copy/*/.git copy/.gitattributes"

func TestScenesOnDisk(t *testing.T) {
	testtool.Need(t, "git")
	var scenes map[string]struct {
		Before, Agent, Log     string
		Flags, Changed, Absent []string
		Exit                   int
	}
	must(0, json.Unmarshal(must(os.ReadFile(data("tree-scenes.json"))), &scenes))
	for name, scene := range scenes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, log := newSite(t, t.TempDir(), scene.Before), cmp.Or(scene.Log, "log")
			s.sh(".", copyTree)
			inGit := func(name string) bool { return strings.HasPrefix(name, ".git/") }
			git := s.files("tree", inGit)
			live := s.work(scene.Agent, log, scene.Flags...)
			for _, got := range []outcome{live, s.run(".", "", "cstream", "tools", "--changed", "-z", log)} {
				names := strings.FieldsFunc(got.stdout, func(r rune) bool { return r == 0 })
				if !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(scene.Changed))) || live.status != scene.Exit {
					t.Errorf("got %+v", got)
				}
			}
			if !strings.Contains(scene.Agent, "git ") && !maps.Equal(git, s.files("tree", inGit)) {
				t.Error(".git was written to")
			}
			left := s.files(".", func(name string) bool { return strings.HasPrefix(name, "tmp/") || slices.Contains(scene.Absent, name) })
			if len(left) > 0 {
				t.Errorf("%v should not be there", left)
			}
			s.checkPatch(log, func(name string) bool { return slices.Contains(scene.Changed, name) })
		})
	}
}

// steps generates a random shell script that changes a tree. The script goes on if a command fails.
func steps(t *rapid.T, label string, more ...string) string {
	name := rapid.SampledFrom([]string{"a", "b", "old.txt", "src", "src/trees.txt", "src/c", "a/d", "'é \"f\"'", `"$(printf 'g\n\377')"`, "'~'/h"})
	content := rapid.SampledFrom([]string{``, `x`, `x\ny\n`, `x\r\ny\r\n`, `x\r\ny\n`, `\000\377x`, `caf\351\n`, `-- a\n++ b\n`})
	forms := rapid.SampledFrom(append([]string{
		"printf -- '%[3]s' >%[1]s", "printf -- '%[3]s' >>%[1]s", "sed -i.bak s/x/z/ %[1]s", "mv %[1]s %[2]s", "rm -rf %[1]s", "chmod +x %[1]s", "chmod -x %[1]s",
		"rm -rf %[1]s; ln -s nowhere %[1]s", "rm -rf %[1]s; mkdir -p %[1]s; echo x >%[1]s/d", "rm -rf %[1]s; printf -- '%[3]s' >%[1]s", "touch %[1]s",
		"mkdir -p '~'", "git add -A", "git add -A; git commit -qm more", "git stash -u", "git checkout -- .", "git reset -q --hard",
	}, more...))
	step := rapid.Custom(func(t *rapid.T) string {
		text := forms.Draw(t, "form")
		return strings.NewReplacer("%[1]s", name.Draw(t, "name"), "%[2]s", name.Draw(t, "other"), "%[3]s", content.Draw(t, "content")).Replace(text)
	})
	return "set +e\n" + strings.Join(rapid.SliceOfN(step, 3, 12).Draw(t, label), "\n") + "\n:"
}

func TestAPatchOfRandomWorkAppliesBothWays(t *testing.T) {
	t.Parallel()
	testtool.Need(t, "git")
	scripts := rapid.Custom(func(t *rapid.T) [2]string { return [2]string{steps(t, "before"), steps(t, "work")} })
	for seed := range 40 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			script := scripts.Example(seed)
			t.Log(script)
			s := newSite(t, t.TempDir(), script[0])
			s.sh(".", copyTree)
			if got := s.work(script[1], "log"); got.status != 0 {
				t.Fatalf("got %+v", got)
			}
			s.checkPatch("log", outsideGit)
		})
	}
}

func TestAPatchFitsTheTopOfItsRepository(t *testing.T) {
	t.Parallel()
	testtool.Need(t, "git")
	for _, format := range []string{"sha1", "sha256"} {
		s := newSite(t, t.TempDir(), "rm -rf .git; git init -q --object-format="+format+`; mkdir -p src/deep other; printf '\0a' >blob`)
		s.sh(".", "cp -Rp tree copy")
		s.workIn("tree/src/deep", `echo new >b; echo plum >../trees.txt; printf '\0b' >../../blob`, "log")
		s.workIn("tree/other", "mkdir '~'; echo x >'~/c'; rm ../old.txt", "log")
		s.checkPatch("log", outsideGit)
	}
}

func TestEveryViewGivesTheSameLiveAndFromTheLog(t *testing.T) {
	t.Parallel()
	testtool.Need(t, "git")
	views := []string{"--verbose", "text", "text --final", "tools --full", "tools --changed", "usage --json", "runs --json", "diff", "report --full"}
	endings := []string{"cat $TOP/run", "cat $TOP/run; exit 7", "head -n 4 $TOP/run; echo lost >&2; exit 1", "exit 2", "cat $TOP/run $TOP/next", "head -c 900 $TOP/run"}
	for i, profile := range []gen.Profile{gen.Mixed, gen.Claude, gen.Codex} {
		for j, ending := range endings {
			t.Run(profile.Agent+" "+ending, func(t *testing.T) {
				t.Parallel()
				s := newSite(t, t.TempDir(), "")
				for name, content := range map[string]string{
					"run": string(gen.Stream(profile, uint64(10*i+j), 1)), "next": string(gen.Stream(profile, 99, 1)),
					profile.Agent: "#!/bin/sh\necho more >>old.txt\n" + ending,
				} {
					must(0, os.WriteFile(filepath.Join(s.top, name), []byte(content), 0o755))
				}
				for _, view := range views {
					live := s.run("tree", "", "sh", "-c", "rm -f ../log; exec cstream "+view+" --tree . --log ../log --agent ../"+profile.Agent+" -p Work")
					saved := s.run(".", "", "sh", "-c", "exec cstream "+view+" <log")
					if live.stdout != saved.stdout || (live.status == 0) != (saved.status == 0) {
						t.Errorf("%s: live %d\n%s\nfrom the log %d\n%s", view, live.status, live.stdout, saved.status, saved.stdout)
					}
				}
			})
		}
	}
}

func TestParallelRunsOfCodexShareALog(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "log")
	var runs []*live
	for _, id := range []string{"1", "2"} {
		say := `line:{"type":"item.completed","item":{"type":"agent_message","text":"` + id + `"}}`
		done := `line:{"type":"turn.completed","usage":{"input_tokens":` + id + `,"output_tokens":0}}`
		l := start(t, `line:{"type":"thread.started","thread_id":"t`+id+`"} `+say+" await:go "+say+" "+done, "text", "--agent", "codex", "--log", log, "-p", "p"+id)
		l.expect(id)
		runs = append(runs, l)
	}
	for i, l := range runs {
		l.touch("go")
		l.end(0, fmt.Sprintf("\n\n%d\n", i+1))
	}
	want := `["t1","p1","1",1]` + "\n" + `["t2","p2","2",2]` + "\n"
	if got := onText("", "runs", "-q", "[.session_id,.prompt,.answer,.total_tokens]", log); got != (outcome{stdout: want}) {
		t.Errorf("got %+v", got)
	}
}

func TestAnAnswerDoesNotWaitForTheRecord(t *testing.T) {
	t.Parallel()
	l := start(t, "init say:hi result await:go", "text", "--final", "--grace", "1h", "--log", "log", "-p", "x")
	l.expect("hi\n")
	l.touch("go")
	l.end(0, "")
}

func TestCtrlCDuringTheFirstLookStartsNothing(t *testing.T) {
	t.Parallel()
	cmd := command(t, "--log", "log/", "-p", "x")
	must(0, os.MkdirAll(cmd.Dir+"/.git/objects", 0o755))
	must(0, os.WriteFile(cmd.Dir+"/git", []byte("#!/bin/sh\necho up >looking; exec sleep 99"), 0o755))
	var stderr strings.Builder
	cmd.Env, cmd.Stderr = append(os.Environ(), "FAKE=touch:started", "PATH="+cmd.Dir+":"+os.Getenv("PATH")), &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(0, cmd.Start())
	eventually(t, "it looks", func() bool { return must(filepath.Glob(cmd.Dir+"/looking")) != nil })
	must(0, cmd.Process.Signal(os.Interrupt))
	status := statusOf(cmd.Wait())
	if left := append(must(filepath.Glob(cmd.Dir+"/log/*")), must(filepath.Glob(cmd.Dir+"/started"))...); status != 130 || left != nil || !strings.Contains(stderr.String(), "interrupted") {
		t.Errorf("status %d, stderr %q, and %v", status, &stderr, left)
	}
}
