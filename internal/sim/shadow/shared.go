package shadow

import "math/bits"

// Shared is the history of a block's shared memory. Between two barriers a kernel often only reads it,
// and those reads can race with nothing. So they are set aside until a write comes.
type Shared struct {
	page Page
	// lastWrite is the block's time at the last access that was not a plain read.
	lastWrite Record
	aside     []read
}

type read struct {
	warp *Warp
	time Record
	Request
}

// NewShared returns the history for size bytes, which is a multiple of 16.
func NewShared(size int) Shared { return Shared{page: NewPage(size)} }

// Clear forgets all accesses.
func (s *Shared) Clear() {
	for _, records := range s.page.history {
		clear(records)
	}
	s.lastWrite, s.aside = 0, s.aside[:0]
}

// Add checks an access against the history, and adds it.
func (s *Shared) Add(w *Warp, a *Access) {
	const maxAside = 4096
	b := w.block
	if len(s.aside) > 0 && s.aside[0].time < b.barrier {
		s.aside = s.aside[:0]
	}
	if a.Class() == Read && s.lastWrite < b.barrier && len(s.aside) < maxAside {
		s.aside = append(s.aside, read{w, b.now, a.Request})
		return
	}
	for i := range s.aside {
		r := &s.aside[i]
		s.page.prepare(Read, r.Size)
		s.page.share(r.warp, &r.Request, 0, r.time)
	}
	if s.aside = s.aside[:0]; a.Class() != Read {
		s.lastWrite = b.now
	}
	s.page.Add(w, a, 0)
}

// Unwritten returns the lanes of a request that find no byte ever written. It comes before Add.
func (s *Shared) Unwritten(r *Request) (unwritten uint32) {
	suspects := r.Mask
	if writes, shift := s.page.history[Write], s.page.shift&7; suspects == 1<<lanes-1 && writes != nil {
		oldest := ^Record(0)
		for _, offset := range &r.Offsets {
			oldest = min(oldest, writes[offset>>shift])
		}
		if oldest != 0 {
			return 0
		}
	}
	for ; suspects != 0; suspects &= suspects - 1 {
		if !s.page.written(int(r.Offsets[bits.TrailingZeros32(suspects)%lanes]), r.Size) {
			unwritten |= suspects & -suspects
		}
	}
	return unwritten
}

// Written reports whether any of the size bytes at offset has been written.
func (s *Shared) Written(offset, size int) bool { return s.page.written(offset, size) }
