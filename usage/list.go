package usage

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// This file finds a model's list price.

//go:embed list_prices.txt
var listText string

// ListDate returns the date of the built-in list prices, such as 2026-12-21.
func ListDate() string { return listText[len("# "):len("# 2006-01-02")] }

// WithList returns p with the built-in list prices added. A list price is used only if p has no price
// for the model and the agent reports no cost.
func (p Prices) WithList() Prices {
	p.list = new(sync.Map)
	return p
}

// listRows holds the prices in each row of the list, indexed by keyOf of the row's model.
var listRows = sync.OnceValue(func() map[string][]string {
	rows := map[string][]string{}
	for line := range strings.Lines(listText) {
		if row := strings.Fields(line); !strings.HasPrefix(line, "#") {
			rows[keyOf(row[0], "")] = row[1:]
		}
	}
	return rows
})

// listed returns a model's list price, or nil.
func (p Prices) listed(model string) *price {
	if p.list == nil {
		return nil
	}
	if known, found := p.list.Load(model); found {
		return known.(*price)
	}
	var found *price
	for _, drop := range []string{"max", ""} { // "max" is usually an effort level, but a listed model with "max" in its name wins
		if row := listRows()[keyOf(model, drop)]; row != nil {
			found = newPrice("", dollars(row[0]), dollars(row[1]), dollars(row[2]), cmp.Or(dollars(row[3]), dollars(row[0])))
		}
	}
	p.list.Store(model, found)
	return found
}

// fillers are the words in a model's name that do not affect its price.
var fillers = strings.Fields("claude cursor gpt none minimal low medium high xhigh extra no non thinking reasoning effort context")

// keyOf reduces a model's name to the parts that decide its price: its numbers, in order, and its
// other words, sorted. It leaves out a provider's prefix, fillers, context sizes and dates. It also
// leaves out the word given as drop.
func keyOf(name, drop string) string {
	name = strings.ToLower(name[strings.LastIndexByte(name, '/')+1:])
	var words, numbers []string
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters := strings.TrimRight(word, digits)
		number := word[len(letters):]
		isSize := len(word) > 1 && slices.Contains([]string{"k", "m"}, strings.TrimLeft(word, digits))
		if letters != "" && !isSize && letters != drop && !slices.Contains(fillers, letters) {
			words = append(words, letters)
		}
		if number != "" {
			numbers = append(numbers, number)
		}
	}
	// Drop a date, such as 20250929 or 2025-09-29, and any numbers after it. A final ".0" is dropped
	// below, so that version 4.0 matches version 4.
	if year := slices.IndexFunc(numbers, func(n string) bool { return len(n) >= 4 && strings.HasPrefix(n, "20") }); year >= 0 {
		numbers = numbers[:year]
	}
	if words == nil && !strings.Contains(name, "gpt") { // only GPT models are named by a number alone
		return ""
	}
	slices.Sort(words)
	return strings.Join(words, " ") + " " + strings.TrimSuffix(strings.Join(numbers, "."), ".0")
}

const digits = "0123456789"
