//go:build unix

package main

import (
	"fmt"
	"log"
	"os"
	"runtime"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/usage"
)

// libraryCommand is the subcommand that adds up the tokens in a file, as a user of the library would.
const libraryCommand = "library"

// copiedEvents is the name of the task in which the library copies every event.
const copiedEvents = "usage by dedup.Events"

// printTotalTokens prints the total tokens in a file, which it reads as the Example of package usage
// does. If copies is set, it instead uses dedup.Events and a Decoder with default settings, as a
// user's first program would.
func printTotalTokens(path string, copies bool) error {
	stream, err := os.Open(path)
	if err != nil {
		return err
	}
	d, read := decode.NewDecoder(stream), dedup.Events
	if !copies {
		d.Omit, d.Workers, read = wire.OmitAll, runtime.GOMAXPROCS(0), dedup.Borrow
	}
	events := dedup.OnError(read(d), func(err error) { log.Print(err) })
	fmt.Println(usage.Totals(new(usage.Ledger).Records(events)).Total)
	return stream.Close()
}
