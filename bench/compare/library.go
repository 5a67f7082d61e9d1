//go:build unix

package main

import (
	"fmt"
	"log"
	"os"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/usage"
)

// libraryCommand makes this program add up the tokens of a file, as a user of the library would.
const libraryCommand = "library"

// printTotalTokens follows the Example of package usage, so it leaves every setting at its default.
func printTotalTokens(path string) error {
	stream, err := os.Open(path)
	if err != nil {
		return err
	}
	events := dedup.OnError(dedup.Events(decode.NewDecoder(stream)), func(err error) { log.Print(err) })
	fmt.Println(usage.Totals(new(usage.Ledger).Records(events)).Total)
	return stream.Close()
}
