package scan_test

import (
	"fmt"

	"github.com/cstream/cstream/decode/scan"
)

func Example() {
	var s scan.Scanner
	s.Reset([]byte(`{"skipped": [1, {"deep": true}], "name": "caf\u00e9"}`))
	for key := range s.Object() {
		if string(key) == "name" {
			fmt.Printf("%s\n", s.Text())
		} else {
			s.Skip()
		}
	}
	fmt.Println(s.Err())
	// Output:
	// café
	// <nil>
}
