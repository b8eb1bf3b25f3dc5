package sim

import (
	"context"
	"sync"
	"unsafe"
)

// claims has the memory of the running launches, each with a channel that is closed when it ends.
var claims struct {
	sync.Mutex
	held map[*memory]chan struct{}
}

// claim waits until no other launch has any of this memory, since one could undo what the other has written.
func (m *memory) claim(ctx context.Context) (release func(), err error) {
	for {
		claims.Lock()
		var busy chan struct{}
		for other, ends := range claims.held {
			if m.overlaps(other) {
				busy = ends
			}
		}
		if busy == nil {
			break
		}
		claims.Unlock()
		select {
		case <-busy:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	defer claims.Unlock()
	if claims.held == nil {
		claims.held = map[*memory]chan struct{}{}
	}
	claims.held[m] = make(chan struct{})
	return func() {
		claims.Lock()
		defer claims.Unlock()
		close(claims.held[m])
		delete(claims.held, m)
	}, nil
}

func (m *memory) overlaps(other *memory) bool {
	start := func(r *region) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(r.data))) }
	for _, a := range m.regions {
		for _, b := range other.regions {
			if start(a) < start(b)+uintptr(len(b.data)) && start(b) < start(a)+uintptr(len(a.data)) {
				return true
			}
		}
	}
	return false
}
