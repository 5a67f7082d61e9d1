//go:build !amd64 || purego

package rawjson

const (
	vectorSize = 0
	useVector  = false
)

func passVector([]byte) int { return 0 }

func (t *Tree) compactObject() (end int, ok bool) { return 0, false }
