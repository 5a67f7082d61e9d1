package render_test

import (
	"log"
	"os"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render"
)

func Example() {
	stream, err := os.Open("../testdata/demo.ndjson")
	if err != nil {
		log.Fatal(err)
	}
	events := dedup.OnError(dedup.Events(decode.NewDecoder(stream)), func(err error) { log.Print(err) })
	if err := render.Text(os.Stdout, dedup.Answers(events), render.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// The tests pass: `Total` now rounds to the nearest cent. I was not allowed to push, so the change is still in your working tree.
}
