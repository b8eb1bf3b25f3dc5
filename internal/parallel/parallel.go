// Package parallel spreads a loop over the host's cores.
package parallel

import (
	"runtime"
	"sync"
)

// Parts returns into how many parts n items should be cut, so that each core has one of at least grain items.
func Parts(n, grain int) int { return max(1, min(runtime.GOMAXPROCS(0), n/grain)) }

// Each cuts [0, n) into even parts and runs body on all of them at once. The cuts depend only on n and parts.
func Each(n, parts int, body func(part, lo, hi int)) {
	var running sync.WaitGroup
	for part := 1; part < parts; part++ {
		running.Go(func() { body(part, n*part/parts, n*(part+1)/parts) })
	}
	body(0, 0, n/parts)
	running.Wait()
}

// For runs body on parts of [0, n), each of at least grain items.
func For(n, grain int, body func(lo, hi int)) {
	Each(n, Parts(n, grain), func(_, lo, hi int) { body(lo, hi) })
}

// Copy is the built-in copy, for slices of one length that do not overlap.
func Copy(dst, src []byte) {
	const grain = 1 << 20
	For(len(src), grain, func(lo, hi int) { copy(dst[lo:hi], src[lo:hi]) })
}
