package cli

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/internal/display"
)

// fieldsHelp lists the fields of a view's record.
func fieldsHelp(lead string, fields []string) string {
	list := ansi.Wordwrap(strings.Join(fields, ", "), 92, "")
	return "\n\n" + lead + ":\n    " + strings.ReplaceAll(list, "\n", "\n    ")
}

// topicKey names the flag annotation that holds the flag's help topic.
const topicKey = "topic"

// notAView is the annotation of a command that takes none of the topics' flags.
const notAView = "not a view"

// assignTopic gives the topic to every flag in set that has no topic yet.
func assignTopic(set *pflag.FlagSet, topic string) {
	set.SortFlags = false
	set.VisitAll(func(f *pflag.Flag) {
		if f.Annotations == nil {
			f.Annotations = map[string][]string{topicKey: {topic}}
		}
	})
}

// flagsOf returns the flags of a topic. For the topic "", it returns the command's own flags.
func flagsOf(all *pflag.FlagSet, topic string) *pflag.FlagSet {
	set := pflag.NewFlagSet(topic, pflag.ContinueOnError)
	set.SortFlags, all.SortFlags = false, false
	all.VisitAll(func(f *pflag.Flag) {
		if strings.Join(f.Annotations[topicKey], "") == topic && f.Name != "help" {
			set.AddFlag(f)
		}
	})
	return set
}

// writeUsage replaces cobra's usage text. It gives one line to each help topic instead of listing
// the shared flags.
func writeUsage(cmd *cobra.Command) error {
	text := "Usage:\n  " + cmd.UseLine() + "\n"
	if cmd.HasAvailableSubCommands() {
		text += "\nCommands:\n"
		for _, sub := range cmd.Commands() {
			if sub.IsAvailableCommand() {
				text += "  " + display.Pad(sub.Name(), sub.NamePadding()) + " " + sub.Short + "\n"
			}
		}
	}
	if cmd.HasExample() {
		text += "\nExamples:\n" + cmd.Example + "\n"
	}
	if own := flagsOf(cmd.Flags(), ""); own.HasFlags() {
		text += "\nFlags:\n" + own.FlagUsagesWrapped(100)
	}
	if cmd.Annotations[notAView] == "" {
		text += "\nMore flags, for every command except undo and redo; see cstream help TOPIC:\n"
		for _, t := range topics {
			text += "  " + display.Pad(t.name, len("queries")) + "  " + t.short + "\n"
		}
	}
	_, err := io.WriteString(cmd.OutOrStderr(), text)
	return err
}

// helpCommand replaces cobra's help command with one that also explains topics. Topics are not
// subcommands, so that an input file can have the same name as a topic.
func helpCommand(root *cobra.Command) *cobra.Command {
	return &cobra.Command{
		Use:   "help [COMMAND | TOPIC]",
		Short: "Explain a command or a topic",
		ValidArgsFunction: func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
			for _, page := range slices.Concat(root.Commands(), Topics(root)) {
				names = append(names, page.Name())
			}
			return slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "_") }), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, topic := range Topics(root) {
				if slices.Equal(args, []string{topic.Name()}) {
					_, err := io.WriteString(cmd.OutOrStdout(), strings.TrimSpace(topic.Long+"\n\n"+topic.Flags().FlagUsagesWrapped(100))+"\n")
					return err
				}
			}
			page, rest, err := root.Find(args)
			if err != nil || len(rest) > 0 {
				return errors.New("there is no such command or topic; cstream --help lists the commands and topics")
			}
			page.InitDefaultVersionFlag()
			return page.Help()
		},
	}
}

// Topics returns the page of each help topic, as a command that cannot be run.
func Topics(root *cobra.Command) (pages []*cobra.Command) {
	for _, t := range topics {
		page := &cobra.Command{Use: t.name, Short: t.short, Long: t.long}
		page.Flags().SortFlags = false
		page.Flags().AddFlagSet(flagsOf(root.PersistentFlags(), t.name))
		pages = append(pages, page)
	}
	return pages
}

// agentTitles returns what people call the agents, as in "A, B or C".
func agentTitles() string {
	var titles []string
	for _, agent := range decode.Agents() {
		titles = append(titles, agent.Title)
	}
	return oneOf(titles)
}

func oneOf(words []string) string {
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
