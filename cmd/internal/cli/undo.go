package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cstream/cstream/cmd/internal/console"
	"github.com/cstream/cstream/cmd/internal/glob"
	"github.com/cstream/cstream/cmd/internal/undo"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/patch"
)

const undoHelp = `

cstream must have started the agent with -p and --log. It takes the latest run in LOG that was made
in the current git work tree, or outside git in or under the current folder. To take another
run, name it as FILE:LINE.

cstream checks every file first. If a file has changed since the run, or the log lacks its
content, cstream changes nothing and exits with 4. A file that is already as it should be is
skipped. Files that git ignores, and .git itself, are never touched.`

// undoFlags holds the flags of undo and redo. These commands are not views, and of the shared flags
// they take only --redact and --color.
type undoFlags struct {
	direction undo.Direction
	tree      string
	only      glob.List
	dryRun    bool
}

func undoCommand(env *Env, f *flags, direction undo.Direction, short string) *cobra.Command {
	u := &undoFlags{direction: direction}
	cmd := &cobra.Command{
		Use: string(direction) + " [LOG]", Short: short, Long: short + "." + undoHelp,
		Example: strings.ReplaceAll(`  cstream undo run.ndjson
  cstream undo --only '!notes.md' --dry-run logs/
  cstream undo --tree . logs/made-in-another-work-tree.ndjson`, "undo", string(direction)),
		Annotations: map[string]string{notAView: "true"},
	}
	set := cmd.Flags()
	set.BoolVar(&u.dryRun, "dry-run", false, "check the files and list what would be done, but change nothing")
	set.Func("only", "change only the files that match this `GLOB`, relative to the run's folder; !GLOB leaves files out (repeatable)", u.only.Add)
	set.StringVar(&u.tree, "tree", "", "take the latest run wherever it was made, and treat `DIR` as its folder")
	cmd.PersistentPreRunE = func(cmd *cobra.Command, args []string) (err error) {
		cmd.Flags().Visit(func(flag *pflag.Flag) {
			if flag.Annotations[topicKey] != nil && flag.Name != "redact" && flag.Name != "color" {
				err = fmt.Errorf("%s does not take --%s", direction, flag.Name)
			}
		})
		switch {
		case cmd.Flags().Changed("tree") && u.tree == "":
			return errors.New("--tree needs the name of a folder")
		case slices.Contains(args, ""):
			return errors.New("the name of the log is empty, so nothing was changed; if a command supplied the name, it may have found no run")
		}
		return err
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && console.IsTerminal(env.stdinFile()) {
			return errors.New("name the log of the run to " + string(direction) + "; see " + cmd.CommandPath() + " --help")
		}
		s := newSession(env, f, args)
		defer s.endQueries()
		return u.run(s, args)
	}
	return cmd
}

// maxRefused is how many files a refusal names. The rest are counted.
const maxRefused = 100

func (u *undoFlags) run(s *session, logs []string) error {
	ctx, stderr := context.Background(), s.judge.Stderr
	if len(logs) == 0 {
		logs = []string{"-"}
	}
	request := undo.Request{Direction: u.direction, Dir: s.env.Dir, Tree: u.tree, Only: u.only, Env: s.env.Environ}
	d := &decode.Decoder{Inputs: decode.Files{Stdin: s.env.Stdin}.Inputs(ctx, logs...), Omit: wire.OmitAll &^ (wire.OmitDetails | wire.OmitContents)}
	plan, err := undo.Prepare(dedup.Borrow(d), request)
	status := verdict.Usage
	if refusal := new(undo.Refusal); errors.As(err, &refusal) {
		status = verdict.Damaged
		for _, file := range refusal.Files[:min(len(refusal.Files), maxRefused)] {
			stderr.Say("cannot " + string(u.direction) + " " + file)
		}
		stderr.SayCount("nor ", len(refusal.Files)-maxRefused, "more file", "")
	}
	if err != nil {
		stderr.Say(err.Error())
		return &exitError{status: status}
	}
	defer plan.Close()

	signals := catchSignals(s.env, false) // so that a signal cannot leave the files half restored
	if !u.dryRun {
		if err := plan.Apply(); err != nil {
			stderr.Say(err.Error())
			return &exitError{status: verdict.Usage}
		}
	}
	u.list(s, plan)
	for _, note := range plan.Notes(ctx) {
		stderr.Say(note)
	}
	select {
	case received := <-signals:
		sig, _ := received.(syscall.Signal)
		return &exitError{status: verdict.Signal + int(sig)}
	default:
		return nil
	}
}

// list prints the plan's actions. It ignores a write error, since the exit status says only what
// happened to the files.
func (u *undoFlags) list(s *session, plan *undo.Plan) {
	var text strings.Builder
	for _, a := range plan.Actions {
		text.WriteString(display.Pad(string(a.Verb), len(undo.Replace)) + "  " + display.OneLine(patch.Quote(a.Path)) + "\n")
	}
	run, changes := "the run at "+display.OneLine(plan.Run.ID), display.Count(len(plan.Actions), "change")
	switch {
	case len(plan.Actions) == 0 && u.only != nil:
		text.WriteString("Nothing that --only allows is left to " + string(u.direction) + " of " + run + ".\n")
	case len(plan.Actions) == 0:
		text.WriteString("Nothing to " + string(u.direction) + " of " + run + ".\n")
	case u.dryRun:
		text.WriteString("It would take " + changes + " to " + string(u.direction) + " " + run + ".\n")
	default:
		text.WriteString("Made " + changes + " to " + string(u.direction) + " " + run + ".\n")
	}
	_, _ = io.WriteString(s.out.Runners.Defuse(s.screen.Stdout), s.judge.Stderr.Mask(text.String()))
}
