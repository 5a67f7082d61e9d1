package cli

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/patch"
	"github.com/cstream/cstream/internal/paths"
	"github.com/cstream/cstream/internal/record"
	"github.com/cstream/cstream/usage"
)

func diffCommand(env *Env, f *flags) *cobra.Command {
	var stat bool
	cmd := &cobra.Command{
		Use:   "diff [INPUT]",
		Short: "Print the agent's edits as one patch",
		Long: `Print the net change of each file that the agent edited, as a patch for git apply.
What shell commands wrote cannot be seen.` + inputHelp +
			fieldsHelp("With --json or -q, a file's record has", record.Fields(new(record.Maker).Diff(patch.File{}))),
		Example: `  cstream diff run.ndjson
  cstream diff --stat run.ndjson
  cstream diff run.ndjson | git apply -R`,
	}
	diff := func(o *output, runs iter.Seq[usage.Record]) error {
		files, err := patch.OfRuns(transcripts(runs, env.Dir, o.verdict))
		if err != nil {
			o.verdict.Unusable(fmt.Errorf(`%w; choose one folder with --where '.cwd == "FOLDER"'`, err))
			return nil
		}
		files = slices.DeleteFunc(files, func(file patch.File) bool { return leaveOut(file, o.verdict) })
		options := patch.Options{Terminal: o.screen.Stdout.Terminal, Color: o.look.Color}
		switch {
		case f.wantsValues():
			return o.values(record.Each(slices.Values(files), (*record.Maker).Diff))
		case stat:
			return patch.WriteStat(o.defused(), files, options)
		}
		return patch.Write(o.w, files, options)
	}
	cmd.RunE = runner(env, f, func() (view, error) {
		if stat && f.wantsValues() {
			return view{}, errors.New("--stat does not go with --json or -q")
		}
		return view{runs: diff, omit: omitAll, keep: dedup.KeepEdits}, nil
	})
	cmd.Flags().BoolVar(&stat, "stat", false, "print only how many lines each file gained and lost")
	f.registerChoosing(cmd)
	return cmd
}

// transcripts yields each run's, and says what its patch will lack or need. The
// working folder is dir.
func transcripts(runs iter.Seq[usage.Record], dir string, v *verdict.Verdict) iter.Seq[*dedup.Transcript] {
	return func(yield func(*dedup.Transcript) bool) {
		subfolder := pathInRepository(dir)
		for r := range runs {
			for _, file := range r.Transcript.Unsure {
				v.Stderr.Say("an edit of " + file + " never ended, so the patch lacks it even if it was made")
			}
			if subfolder != "" && len(r.Transcript.Changes) > 0 && strings.HasSuffix(paths.Absolute(r.Cwd, ""), "/"+subfolder) {
				v.Stderr.Say("the run was in a subfolder of the repository, so git apply skips its files unless given --directory=" + subfolder)
				subfolder = "" // it is said once
			}
			if !yield(r.Transcript) {
				return
			}
		}
	}
}

// pathInRepository returns where dir is in its git repository, or "" at the top or outside one.
func pathInRepository(dir string) string {
	below := ""
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return below
		}
		below = path.Join(filepath.Base(dir), below)
	}
	return ""
}

// leaveOut reports whether a patch cannot hold a file, and says so.
func leaveOut(file patch.File, v *verdict.Verdict) bool {
	switch {
	case file.Outside:
		v.Stderr.Say("left out " + file.Path + ", which is outside the run's folder")
	case file.Unknown:
		v.Incomplete("left out " + file.Path + ", since the stream does not show its content before and after, or its folder")
	case file.OnlySecrets:
		v.Stderr.Say("left out " + file.Path + ", in which only masked text may differ")
	default:
		return false
	}
	return true
}
