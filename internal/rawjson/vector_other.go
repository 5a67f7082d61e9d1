//go:build (!amd64 && !arm64) || purego

package rawjson

const (
	vectorSize = 0
	useVector  = false
)

func passVector([]byte) int { return 0 }
