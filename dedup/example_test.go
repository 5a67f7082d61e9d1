package dedup_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
)

func Example() {
	stream := strings.NewReader(`
{"type":"thinking","subtype":"delta","text":"Be brief.","timestamp_ms":1}
{"type":"assistant","message":{"content":[{"type":"text","text":"All"}]},"timestamp_ms":2}
{"type":"assistant","message":{"content":[{"type":"text","text":" done."}]},"timestamp_ms":3}
{"type":"assistant","message":{"content":[{"type":"text","text":"All done."}]}}
{"type":"result","subtype":"success","result":"All done."}`)

	for ev, err := range dedup.Events(decode.NewDecoder(stream)) {
		if err != nil {
			log.Print(err)
			continue
		}
		fmt.Printf("%s", ev.Text)
	}
	// Output: All done.
}

func Example_calls() {
	stream, err := os.Open("../testdata/demo.ndjson")
	if err != nil {
		log.Fatal(err)
	}
	for ev, err := range dedup.Events(decode.NewDecoder(stream)) {
		switch {
		case err != nil:
			log.Print(err)
		case ev.Kind == dedup.CallEnded && ev.Call.Status != dedup.CallOK:
			fmt.Println(ev.Call.Status, ev.Call.Target)
		case ev.Kind == dedup.RunEnded:
			fmt.Println(ev.Run.Status)
		}
	}
	// Output:
	// failed go test ./...
	// denied git push
	// success
}

func ExampleUsage_Cost() {
	stream := strings.NewReader(`{"type":"result","subtype":"success","result":"Done.","modelUsage":{"sonnet":` +
		`{"inputTokens":10,"outputTokens":20,"cacheReadInputTokens":300,"cacheCreationInputTokens":0,"costUSD":0.01414}}}`)

	for ev, err := range dedup.Events(decode.NewDecoder(stream)) {
		if err == nil && ev.Kind == dedup.RunEnded {
			used := ev.Run.Usage
			fmt.Println("cost:", used.Cost(), "tokens:", used.Tokens().Total(), "time:", ev.Run.Duration)
		}
	}
	// Output: cost: $0.01414 tokens: 330 time: unknown
}
