package usage_test

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/cstream/cstream/usage"
)

// priceEntry returns an entry in which only input costs anything.
func priceEntry(name, input string) string {
	return fmt.Sprintf(`%q: {"input": %s, "output": 0, "cache_read": 0, "cache_write": 0}`, name, input)
}

// pricesFile returns the text of a prices file, with each entry on its own line.
func pricesFile(entries ...string) string { return "{" + strings.Join(entries, ",\r\n") + "}" }

func mustReadPrices(t *testing.T, file string) usage.Prices {
	t.Helper()
	p, err := usage.ReadPrices(strings.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// checkInputPrice checks a model's price for input tokens. want is in dollars per million tokens, such
// as "3" or "1/10".
func checkInputPrice(t *testing.T, p usage.Prices, model, want string) {
	t.Helper()
	got := p.Cost(model, &usage.Tokens{Input: 1e6})
	if got == nil || got.RatString() != want {
		t.Errorf("%s: got %v, want %s", model, got, want)
	}
}

func TestEachCounterHasItsOwnPrice(t *testing.T) {
	p := mustReadPrices(t, `{"m": {"cache_write": 4000, "input": 1, "output": 20, "cache_read": 3e2}}`)
	got := p.Cost("m", &usage.Tokens{Input: 4e6, Output: 3e6, CacheRead: 2e6, CacheWrite: 1e6})
	if got.Cmp(big.NewRat(4664, 1)) != 0 {
		t.Errorf("got %v", got)
	}
}

func TestPricesAreExact(t *testing.T) {
	for number, want := range map[string]string{
		"0.1":                    "1/10",
		"25E-1":                  "5/2",
		"-0":                     "0",
		"1e12":                   "1000000000000",
		"1.00000000000000000001": "100000000000000000001/100000000000000000000",
	} {
		checkInputPrice(t, mustReadPrices(t, pricesFile(priceEntry("m", number))), "m", want)
	}
}

func TestTheLongestMatchWins(t *testing.T) {
	p := mustReadPrices(t, pricesFile(priceEntry("*", "1"), priceEntry("GPT*", "2"), priceEntry("gpt-5*", "3"),
		priceEntry(" gpt-5 ", "4"), priceEntry("gpt-*[fast]*/x", "5")))
	for model, want := range map[string]string{"Auto": "1", "gpt-4": "2", "GPT-5 High": "3", "Gpt-5": "4", "gpt-5 [fast] a/x": "5", "gpt-5 f/x": "3"} {
		checkInputPrice(t, p, model, want)
	}
	got := p.Cost("", &usage.Tokens{Input: 1})
	if got != nil {
		t.Errorf("an unknown model cost %v", got)
	}
}

func TestATieGoesToTheFirstInTheFile(t *testing.T) {
	prefix, suffix := priceEntry("a*", "1"), priceEntry("*b", "2")
	checkInputPrice(t, mustReadPrices(t, pricesFile(prefix, suffix)), "ab", "1")
	checkInputPrice(t, mustReadPrices(t, pricesFile(suffix, prefix)), "ab", "2")
}

func TestPricesMayStartWithAByteOrderMark(t *testing.T) {
	for _, e := range []encoding.Encoding{
		unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		file, err := e.NewEncoder().String(pricesFile(priceEntry("模型", "7")))
		if err != nil {
			t.Fatal(err)
		}
		checkInputPrice(t, mustReadPrices(t, file), "模型", "7")
	}
}

func TestPricesMayFillOneMiB(t *testing.T) {
	file := strings.Repeat(" ", 1<<20-2) + "{}"
	mustReadPrices(t, file)
	_, err := usage.ReadPrices(strings.NewReader(file + " "))
	if err == nil || !strings.Contains(err.Error(), "1 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestAMistakeInPricesNamesItsEntryOrLine(t *testing.T) {
	good := priceEntry("m", "1")
	cases := []struct{ file, want string }{
		{``, "want a JSON object"},
		{`null`, "want a JSON object"},
		{`[]`, "want a JSON object"},
		{`{"m": 3}`, `entry "m": want an object with input, output`},
		{`{"m": {"input": 1}}`, `entry "m": lacks "output"`},
		{`{"m": {"inptu": 1}}`, `entry "m": unknown field "inptu"`},
		{`{"m": {"Input": 1}}`, `entry "m": unknown field "Input"`},
		{`{"m": {"input": 1, "input": 1}}`, `entry "m": "input" appears twice`},
		{pricesFile(priceEntry("m", `"1"`)), `entry "m": "input" must be a number`},
		{pricesFile(priceEntry("m", `-1`)), `entry "m": "input" must be a number`},
		{pricesFile(priceEntry("m", `null`)), `entry "m": "input" must be a number`},
		{pricesFile(priceEntry("m", `1e-99999`)), `entry "m": "input" must be a number`},
		{pricesFile(priceEntry("m", `1e99999`)), `entry "m": "input" must be a number`},
		{pricesFile(priceEntry(" ", "1")), `entry " ": names no model`},
		{pricesFile(good, good), `entry "m" appears twice`},
		{pricesFile(good, priceEntry("M", "2")), `entry "M" appears twice`},
		{pricesFile(good, priceEntry("n", "0,5"), priceEntry("o", "1")), "line 2: not valid JSON"},
		{pricesFile(good, ""), "line 2: not valid JSON"},
		{pricesFile(good) + "\n\n{}", "line 3: not valid JSON"},
		{"{\n\"m\n", "line 2: not valid JSON"},
		{"{", "line 1: not valid JSON"},
	}
	for _, c := range cases {
		_, err := usage.ReadPrices(strings.NewReader(c.file))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.file, err, c.want)
		}
	}
}
