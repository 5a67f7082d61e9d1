package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// pairSeparator joins the two words of a flag such as --arg. It cannot occur in an argument.
const pairSeparator = "\x00"

// joinFlags rewrites args to work around two limits of cobra. A flag with two values, such as
// "--arg NAME VALUE", becomes one argument. A cluster such as "-rq text" becomes "-r -q text",
// since cobra would otherwise take the query for a subcommand.
func joinFlags(root *cobra.Command, args []string) []string {
	joined := []string{}
	for len(args) > 0 && args[0] != "--" {
		arg, size := args[0], 1
		switch {
		case slices.Contains([]string{"--arg", "--argjson", "--rawfile", "--slurpfile"}, arg) && len(args) > 2:
			joined, size = append(joined, arg+"="+args[1]+pairSeparator+args[2]), 3
		case len(args) > 1 && strings.HasPrefix(arg, "--") && takesValue(root, arg[2:]):
			joined, size = append(joined, args[:2]...), 2
		case len(args) > 1 && endsInValueFlag(root, arg):
			if len(arg) > 2 {
				joined = append(joined, arg[:len(arg)-1])
			}
			joined, size = append(joined, "-"+arg[len(arg)-1:], args[1]), 2
		default:
			joined = append(joined, arg)
		}
		args = args[size:]
	}
	return append(joined, args...)
}

func takesValue(root *cobra.Command, name string) bool {
	return slices.ContainsFunc(append(root.Commands(), root), func(cmd *cobra.Command) bool {
		return needsValue(cmd.Flags().Lookup(name)) || needsValue(cmd.PersistentFlags().Lookup(name))
	})
}

// endsInValueFlag reports whether arg is a cluster of short flags, such as -rq, in which only the
// last flag takes a value.
func endsInValueFlag(root *cobra.Command, arg string) bool {
	if len(arg) < 2 || arg[0] != '-' || arg[1] == '-' {
		return false
	}
	for i := 1; i < len(arg); i++ {
		if needsValue(root.PersistentFlags().ShorthandLookup(arg[i : i+1])) {
			return i == len(arg)-1
		}
	}
	return false
}

func needsValue(flag *pflag.Flag) bool { return flag != nil && flag.NoOptDefVal == "" }
