//go:build !purego

package rawjson

// useVector is a variable so that tests can compare the two paths. Every arm64 has NEON.
var useVector = true
