//go:build !amd64

package host

func partByBit(_, _ *uint32, _ int, _, _ uint32) (int, uint32) { panic("unreachable") }

func sortNetwork(_, _ *uint32, _, _ uint64, _ uint32) { panic("unreachable") }
