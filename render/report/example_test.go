package report_test

import (
	"log"
	"os"
	"slices"
	"strings"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render/report"
	"github.com/cstream/cstream/usage"
)

func ExampleMarkdown() {
	decoder := decode.NewDecoder(strings.NewReader(`{"type":"thread.started","thread_id":"t-1"}
{"type":"item.completed","item":{"id":"i1","type":"agent_message","text":"There are **40** trees."}}
{"type":"turn.completed","usage":{"input_tokens":1020,"cached_input_tokens":900,"output_tokens":30}}
`))
	decoder.Omit = wire.OmitThinking
	events := dedup.OnError(dedup.Borrow(decoder), func(err error) { log.Print(err) })
	var ledger usage.Ledger
	runs := slices.Collect(ledger.Records(dedup.Collect(events, dedup.KeepSteps)))

	err := report.Markdown(os.Stdout, runs, report.Options{})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// ## ✅ Succeeded
	//
	// 1,050 tokens
	//
	// ### Answer
	//
	// There are **40** trees.
	//
	// <details><summary>Details</summary>
	//
	// - **Agent:** Codex
	// - **Tokens:** 120 input, 30 output, 900 read from cache, 0 written to cache
	// - **Session:** t-1
	// - **Run:** -:1
	//
	// </details>
}
