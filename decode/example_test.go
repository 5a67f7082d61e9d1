package decode_test

import (
	"fmt"
	"strings"

	"github.com/cstream/cstream/decode"
)

func Example() {
	stream := `{"type":"system","subtype":"init","model":"Composer 2.5"}
{"type":"assistant","message":{"content":[{"type":"text","te
{"type":"result","subtype":"success","result":"Done."}
`
	for ev, err := range decode.NewDecoder(strings.NewReader(stream)).Events() {
		switch {
		case err != nil:
			fmt.Println(err)
		case ev.Kind == decode.Init:
			fmt.Printf("model: %s\n", ev.Model)
		case ev.Kind == decode.Result:
			fmt.Printf("result: %s\n", ev.Text)
		}
	}
	// Output:
	// model: Composer 2.5
	// -:2: string is never closed
	// result: Done.
}
