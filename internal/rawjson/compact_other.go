//go:build !amd64 || purego

package rawjson

func (t *Tree) compactObject() (end int, ok bool) { return 0, false }
