package usage_test

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"strings"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/usage"
)

func Example() {
	prices, err := usage.ReadPrices(strings.NewReader(`{"composer*": {"input": 0.5, "output": 2.5, "cache_read": 0.2, "cache_write": 0}}`))
	if err != nil {
		log.Fatal(err)
	}
	stream, err := os.Open("../testdata/logs/tuesday.ndjson")
	if err != nil {
		log.Fatal(err)
	}
	// A total needs only each run's usage, so OmitAll skips parsing the text, and Borrow skips copying
	// the events.
	d := decode.NewDecoder(stream)
	d.Omit, d.Workers = wire.OmitAll, runtime.GOMAXPROCS(0)
	events := dedup.OnError(dedup.Borrow(d), func(err error) { log.Print(err) })
	ledger := usage.Ledger{Prices: prices}
	total := usage.Totals(ledger.Records(events))
	fmt.Printf("%d runs, %v tokens, $%s\n", total.Runs, total.Total, total.Cost.FloatString(2))
	fmt.Printf("%d without usage, %d without a price\n", total.RunsWithoutUsage, total.RunsWithoutPrice)
	// Output:
	// 3 runs, 2605889 tokens, $0.62
	// 1 without usage, 1 without a price
}
