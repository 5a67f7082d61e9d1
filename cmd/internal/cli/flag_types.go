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

// The errors in this file never quote the flag's value, which could be a misplaced API key.

// choices holds the values of a flag that accepts words from a fixed set.
type choices []string

func (c choices) has(word string) bool { return slices.Contains(c, word) }

// setTo returns the action of a flag that is short for one choice, as -C is for --color always.
func (c *choices) setTo(word string) func(string) error {
	return func(string) error {
		*c = choices{word}
		return nil
	}
}

// An arity says whether a flag takes one choice or a list of them.
type arity bool

const exactlyOne, anyOf arity = false, true

// A choiceFlag is the pflag.Value that parses a flag into choices.
type choiceFlag struct {
	chosen  *choices
	arity   arity
	allowed []string
}

func (c *choices) register(cmd *cobra.Command, set *pflag.FlagSet, name, usage string, arity arity, allowed ...string) {
	set.Var(choiceFlag{c, arity, allowed}, name, usage+" "+strings.Join(allowed, ", "))
	complete(cmd, name, func(_ *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
		before := typed[:strings.LastIndexByte(typed, ',')+1]
		for _, word := range allowed {
			if before == "" || arity == anyOf && !slices.Contains(strings.Split(before, ","), word) {
				offers = append(offers, before+word)
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	})
}

func (f choiceFlag) Set(value string) error {
	given := strings.Split(value, ",")
	if f.arity == exactlyOne {
		given, *f.chosen = []string{value}, nil
	}
	for _, word := range given {
		word = strings.TrimSpace(word)
		if !slices.Contains(f.allowed, word) {
			return fmt.Errorf("want %s", strings.Join(f.allowed, ", "))
		}
		if !f.chosen.has(word) {
			*f.chosen = append(*f.chosen, word)
		}
	}
	return nil
}

func (f choiceFlag) String() string { return strings.Join(*f.chosen, ",") }
func (f choiceFlag) Type() string   { return "word" }

func complete(cmd *cobra.Command, flag string, f cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, f); err != nil {
		panic(err) // the flag's name is misspelt in this package
	}
}

// pairs holds the values of a flag with two arguments, such as --arg NAME VALUE. It relies on
// joinFlags to join the two.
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
