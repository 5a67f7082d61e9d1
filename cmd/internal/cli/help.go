package cli

import (
	"cmp"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cstream/cstream/internal/style"
)

const inputHelp = `

INPUT is one of:

    (nothing), or -         standard input
    FILE...                 saved streams, gzipped or not, and folders of them
    -p TEXT [-- FLAG...]    the agent, started on that prompt
    -- COMMAND [ARG...]     any command that prints the stream`

// fieldsHelp lists the fields of a view's record.
func fieldsHelp(lead string, fields []string) string {
	list := ansi.Wordwrap(strings.Join(fields, ", "), 76, "")
	return "\n\n" + lead + ":\n\n    " + strings.ReplaceAll(list, "\n", "\n    ")
}

// The groups of flags, in the order of the help.
const (
	inputFlags    = "Input"
	outputFlags   = "Output"
	queryFlags    = "Queries"
	gateFlags     = "Gates"
	choosingFlags = "Choosing runs"
	otherFlags    = "Other"
)

// These are the keys of annotations.
const (
	groupKey     = "group"      // of a flag
	noRecordsKey = "no-records" // of a command that refuses --json and queries
)

// group puts each flag of set that is in no group yet into the named one.
func group(set *pflag.FlagSet, name string) {
	set.SortFlags = false
	set.VisitAll(func(f *pflag.Flag) {
		if f.Annotations == nil {
			f.Annotations = map[string][]string{groupKey: {name}}
		}
	})
}

// writeUsage is cobra's usage, with the flags in their groups.
func writeUsage(cmd *cobra.Command) error {
	text := "Usage:\n  " + cmd.UseLine() + "\n"
	if cmd.HasAvailableSubCommands() {
		text += "  " + cmd.CommandPath() + " COMMAND\n\nCommands:\n"
		for _, sub := range cmd.Commands() {
			if sub.IsAvailableCommand() {
				text += "  " + style.Pad(sub.Name(), sub.NamePadding()) + " " + sub.Short + "\n"
			}
		}
	}
	if cmd.HasExample() {
		text += "\nExamples:\n" + cmd.Example + "\n"
	}
	for _, name := range []string{inputFlags, outputFlags, queryFlags, gateFlags, choosingFlags, otherFlags} {
		if set := flagsIn(cmd, name); set.HasFlags() {
			text += "\n" + name + ":\n" + set.FlagUsagesWrapped(100)
		}
	}
	_, err := io.WriteString(cmd.OutOrStderr(), text)
	return err
}

func flagsIn(cmd *cobra.Command, name string) *pflag.FlagSet {
	set := pflag.NewFlagSet(name, pflag.ContinueOnError)
	set.SortFlags = false
	_, noRecords := cmd.Annotations[noRecordsKey]
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		// Conditions take --arg and --argjson too.
		refused := noRecords && (f.Name == "json" || name == queryFlags && !strings.HasPrefix(f.Name, "arg"))
		if cmp.Or(strings.Join(f.Annotations[groupKey], ""), otherFlags) == name && !refused {
			set.AddFlag(f)
		}
	})
	return set
}
