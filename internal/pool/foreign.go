package pool

import (
	"weak"

	"github.com/gpunb/gpunb/internal/driver"
)

// Adopt returns a buffer for memory that is not the pool's. Where another would go back to the pool, it calls detach,
// which must wait for the device itself and must not use the pool.
func (p *Pool) Adopt(memory driver.Memory, detach func()) *Buffer {
	p.mu.Lock()
	defer p.mu.Unlock()
	buffer := &Buffer{pool: p, block: &block{detach: detach}, Memory: memory}
	p.lent[buffer.block] = weak.Make(buffer)
	return buffer
}

// Collect takes back the buffers that are unreachable.
func (p *Pool) Collect() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.collect()
}

// Trim makes room for another user of the device, by returning all that is not in use to the driver.
func (p *Pool) Trim() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.collect()
	return p.release()
}
