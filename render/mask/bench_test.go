package mask

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const source = `// lookup returns the value that is stored under "key", or an error.
func (c *Cache) lookup(name string) (Value, error) {
	key := strings.ToLower(name)
	value, ok := c.entries[key]
	if !ok || value.expires == 0 {
		return Value{}, fmt.Errorf("no entry for %q", name)
	}
	c.hits = c.hits + 1
	return value, nil
}
`

func BenchmarkNew(b *testing.B) {
	environ := os.Environ()
	for b.Loop() {
		New(environ)
	}
}

func BenchmarkCommand(b *testing.B) {
	m := testMasker()
	for b.Loop() {
		m.String("go test -run TestDecode ./decode/... | tail -n 20 ")
	}
}

func BenchmarkSource(b *testing.B) {
	m, text := testMasker(), strings.Repeat(source, 4000)
	value := quoted(b, text)
	for name, run := range map[string]func(){
		"String":    func() { m.String(text) },
		"JSON":      func() { m.JSON(value) },
		"Learn":     func() { m.Learn(text) },
		"learnJSON": func() { m.learnJSON(value) },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				run()
			}
		})
	}
}

// In the benchmarks below, ten times the size must take ten times as long.

func BenchmarkLongWord(b *testing.B) {
	for _, unit := range []string{"z", "ghp_", "sk-ant-", "-eyJ", "quince-778", "://a:b", "--api-key=$", begin, "KEY=", "session=", "cookie=a=b;", "a:b@/c", "://a:@@"} {
		for _, size := range []int{1e6, 1e7} {
			b.Run(fmt.Sprintf("%.11s/%d", unit, size), func(b *testing.B) {
				text := strings.Repeat(unit, size/len(unit))
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					m := testMasker()
					m.Learn(text)
					m.learnJSON([]byte(`"` + text + `"`))
					streamed(m.NewStream(), text, 16)
				}
			})
		}
	}
}

func BenchmarkManySecrets(b *testing.B) {
	for _, count := range []int{1e4, 1e5} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				m := New(nil)
				for i := range count {
					line := fmt.Sprintf("KEY=%s%dx", body(200), i)
					m.Learn(line)
					m.String(line)
				}
			}
		})
	}
}
