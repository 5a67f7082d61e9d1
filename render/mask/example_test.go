package mask_test

import (
	"fmt"

	"github.com/cstream/cstream/render/mask"
)

func Example() {
	m := mask.New([]string{"API_KEY=medlar-90210"})
	m.Learn("PORT=8080\nDB_PASSWORD=quince-7781\n")
	fmt.Println(m.String("login quince-7781 on port 8080"))

	stream := m.NewStream()
	for _, piece := range []string{"The key is med", "lar-90", "210."} {
		fmt.Printf("%s", stream.Add([]byte(piece)))
	}
	fmt.Printf("%s\n", stream.End())
	// Output:
	// login *** on port 8080
	// The key is ***.
}
