package decode_test

import (
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/cstream/cstream/decode"
)

// heapAtLines decodes lines of the given sizes, and returns the state of the heap at each line.
func heapAtLines(t *testing.T, sizes ...int64) (states []runtime.MemStats) {
	t.Helper()
	var parts []io.Reader
	for _, size := range sizes {
		parts = append(parts, strings.NewReader(`{"type":"big","x":"`), io.LimitReader(letters{}, size), strings.NewReader("\"}\n"))
	}
	states = make([]runtime.MemStats, len(sizes))
	for ev, err := range decode.NewDecoder(io.MultiReader(parts...)).Events() {
		if err != nil {
			t.Fatal(err)
		}
		runtime.GC()
		runtime.ReadMemStats(&states[ev.Line-1])
	}
	return states
}

func TestLargeLinesReuseTheirMemory(t *testing.T) {
	heap := heapAtLines(t, 2<<20, 2<<20, 2<<20, 2<<20, 2<<20, 2<<20)
	if more := heap[5].TotalAlloc - heap[1].TotalAlloc; more > 1<<20 {
		t.Errorf("four more lines of the same size allocated %d bytes", more)
	}
}

func TestTheIndexOfAHugeLineIsFreed(t *testing.T) {
	heap := heapAtLines(t, 40<<20, 10)
	if freed := int64(heap[0].HeapAlloc) - int64(heap[1].HeapAlloc); freed < 8<<20 {
		t.Errorf("%d bytes were freed", freed)
	}
}
