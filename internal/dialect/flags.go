package dialect

import (
	"errors"
	"slices"
	"strings"
)

// PrintArgs is Launch.Args for an agent that takes -p and --output-format
// stream-json, and needs the given flags too.
func PrintArgs(args []string, prompted bool, needed ...string) ([]string, error) {
	if prompted && len(args) > 0 && (!strings.HasPrefix(args[0], "-") || strings.Trim(args[0], "-") == "") {
		return nil, errors.New("with a prompt, the words after -- are the agent's flags, and the first is not a flag; the agent would take it for the prompt")
	}
	given := BeforeDashes(args)
	formats := FlagValues(given, "--output-format")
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

// FlagValues returns each value of a long flag, given after a space or an =.
func FlagValues(args []string, flag string) (values []string) {
	for i, arg := range args {
		value, joined := strings.CutPrefix(arg, flag+"=")
		switch {
		case joined:
			values = append(values, value)
		case arg == flag && i+1 < len(args):
			values = append(values, args[i+1])
		case arg == flag:
			values = append(values, "")
		}
	}
	return values
}

// BeforeDashes returns the arguments that can be flags.
func BeforeDashes(args []string) []string {
	if i := slices.Index(args, "--"); i >= 0 {
		return args[:i]
	}
	return args
}

// LastValue returns the last value of a flag that has these names, or "". A short name
// may have its value right behind it.
func LastValue(args []string, names ...string) (value string) {
	args = BeforeDashes(args)
	for i, arg := range args {
		for _, name := range names {
			rest, found := strings.CutPrefix(arg, name)
			switch {
			case arg == name && i+1 < len(args):
				value = args[i+1]
			case found && rest != "" && (rest[0] == '=' || len(name) == len("-m")):
				value = strings.TrimPrefix(rest, "=")
			}
		}
	}
	return value
}
