//go:build !amd64

package host

const hasAVX2, hasAVX512, prefetchPays = false, false, false
