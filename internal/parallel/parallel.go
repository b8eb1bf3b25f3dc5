// Package parallel spreads a loop over the host's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Parts returns into how many parts n items should be cut, so that each core has one of at least grain items.
func Parts(n, grain int) int { return max(1, min(runtime.GOMAXPROCS(0), n/grain)) }

// Each cuts [0, n) into even parts and runs body once on each, on as many goroutines. The cuts depend only on n and parts.
// The caller takes any part that has not started when its own is done, so a core that is slow to wake costs nothing.
func Each(n, parts int, body func(part, lo, hi int)) {
	if parts == 1 {
		body(0, 0, n)
		return
	}
	var taken atomic.Int32
	var unfinished sync.WaitGroup
	unfinished.Add(parts)
	work := func() {
		for part := int(taken.Add(1)) - 1; part < parts; part = int(taken.Add(1)) - 1 {
			body(part, n*part/parts, n*(part+1)/parts)
			unfinished.Done()
		}
	}
	// One more than is needed: Go holds the newest goroutine back for this core, for tens of microseconds.
	for range parts {
		go work()
	}
	work()
	unfinished.Wait()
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
