package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A choice is a flag that takes one of some words, or a list of them.
type choice struct {
	isList          bool
	allowed, chosen []string
}

func (c *choice) register(cmd *cobra.Command, set *pflag.FlagSet, name, usage string, allowed ...string) {
	c.allowed = allowed
	set.Var(c, name, usage+" "+strings.Join(allowed, ", "))
	complete(cmd, name, func(_ *cobra.Command, _ []string, typed string) (words []string, _ cobra.ShellCompDirective) {
		before := typed[:strings.LastIndexByte(typed, ',')+1]
		for _, word := range allowed {
			if before == "" || c.isList && !slices.Contains(strings.Split(before, ","), word) {
				words = append(words, before+word)
			}
		}
		return words, cobra.ShellCompDirectiveNoFileComp
	})
}

func (c *choice) Set(value string) error {
	words := []string{value}
	if c.isList {
		words = strings.Split(value, ",")
	} else {
		c.chosen = nil
	}
	for _, word := range words {
		if word = strings.TrimSpace(word); !slices.Contains(c.allowed, word) {
			return fmt.Errorf("want %s", strings.Join(c.allowed, ", "))
		}
		if !c.has(word) {
			c.chosen = append(c.chosen, word)
		}
	}
	return nil
}

func (c *choice) has(word string) bool { return slices.Contains(c.chosen, word) }
func (c *choice) String() string       { return strings.Join(c.chosen, ",") }
func (c *choice) Type() string         { return "word" }

func complete(cmd *cobra.Command, flag string, f cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, f); err != nil {
		panic(err) // the flag's name is misspelt in this package
	}
}
