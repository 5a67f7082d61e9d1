package cli

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cstream/cstream/decode/wire"
)

// No error in this file repeats the value, which may be a misplaced key.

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
		word = strings.TrimSpace(word)
		if !slices.Contains(c.allowed, word) {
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

// pairs is a flag of two words, such as --arg NAME VALUE, once joinFlags has
// joined them.
type pairs map[string]string

func (p pairs) Set(joined string) error {
	name, value, ok := strings.Cut(joined, pairSeparator)
	if !ok {
		return errors.New("want two words, a name and a value")
	}
	if _, again := p[name]; !again { // as in jq, the first wins
		p[name] = value
	}
	return nil
}

func (p pairs) String() string { return "" }
func (p pairs) Type() string   { return "pair" }

func setDuration(to *time.Duration) func(string) error {
	return func(text string) error {
		d, err := time.ParseDuration(text)
		switch {
		case err != nil:
			return errors.New("want a duration such as 90s or 20m")
		case d < 0:
			return errors.New("a duration cannot be negative")
		}
		*to = d
		return nil
	}
}

func setCount(to *wire.Maybe[int64], least int64) func(string) error {
	return func(text string) error {
		n, err := strconv.ParseInt(text, 10, 64)
		if err != nil || n < least {
			return fmt.Errorf("want a whole number, %d or more", least)
		}
		*to = wire.Known(n)
		return nil
	}
}

func setDollars(to **big.Rat) func(string) error {
	return func(text string) error {
		if strings.Trim(text, "0123456789.") == "" { // SetString would take a sign, an exponent or a base too
			if amount, ok := new(big.Rat).SetString(text); ok {
				*to = amount
				return nil
			}
		}
		return errors.New("want a number of dollars, such as 5 or 0.50")
	}
}
