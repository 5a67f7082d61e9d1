package dialect

import (
	"errors"
	"slices"
	"strings"

	"github.com/cstream/cstream/internal/argv"
)

// PrintArgs implements Dialect.Args for an agent that prints its stream when given -p and
// --output-format stream-json. needed lists any other flags that the agent must be given.
func PrintArgs(args []string, prompted bool, needed ...string) ([]string, error) {
	if prompted && len(args) > 0 && (!strings.HasPrefix(args[0], "-") || strings.Trim(args[0], "-") == "") {
		return nil, errors.New("with -p, the first word after -- must be one of the agent's flags; the agent would take any other word for the prompt")
	}
	given := argv.BeforeDashes(args)
	formats := argv.FlagValues(given, "--output-format")
	if slices.ContainsFunc(formats, func(format string) bool { return format != "stream-json" }) {
		return nil, errors.New("cstream needs the agent's --output-format to be stream-json; leave that flag out")
	}
	var added []string
	if !slices.Contains(given, "-p") && !slices.Contains(given, "--print") {
		added = append(added, "-p")
	}
	if len(formats) == 0 {
		added = append(added, "--output-format", "stream-json")
	}
	for _, flag := range needed {
		if !slices.Contains(given, flag) {
			added = append(added, flag)
		}
	}
	return append(added, args...), nil
}
