package filter_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/filter"
	"github.com/cstream/cstream/render"
)

func Example() {
	query, err := filter.Compile(`select(.subtype == "started") | tool.args.command | values`, filter.Options{})
	if err != nil {
		log.Fatal(err)
	}
	stream, err := os.Open("../testdata/demo.ndjson")
	if err != nil {
		log.Fatal(err)
	}
	events := dedup.OnError(dedup.Events(decode.NewDecoder(stream)), func(err error) { log.Print(err) })
	for output, err := range query.Run(context.Background(), render.Events(events, false)) {
		if err != nil {
			log.Print(err)
			continue
		}
		fmt.Println(output)
	}
	// Output:
	// go test ./...
	// go test ./...
	// git push
}
