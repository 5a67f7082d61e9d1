// Package argv finds particular flags in another program's arguments, without knowing that
// program's other flags. It also finds a variable in a program's environment.
package argv

import (
	"slices"
	"strings"
)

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

// BeforeDashes returns the arguments before "--", which are the only ones that can be flags.
func BeforeDashes(args []string) []string {
	if i := slices.Index(args, "--"); i >= 0 {
		return args[:i]
	}
	return args
}

// LastValue returns the last value given to a flag under any of its names, or "". A short name
// may be joined to its value, as in -mVALUE.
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

// Getenv returns the value of a variable in a list such as os.Environ gives, or "". If the list has the
// variable twice, the last entry wins.
func Getenv(environ []string, name string) string {
	for _, entry := range slices.Backward(environ) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}
