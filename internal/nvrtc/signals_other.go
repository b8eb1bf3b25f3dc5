//go:build !linux

package nvrtc

func keepSignalHandlers() (restore func()) { return func() {} }
