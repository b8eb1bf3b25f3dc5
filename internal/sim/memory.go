package sim

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gpunb/gpunb/internal/alu"
	"github.com/gpunb/gpunb/internal/ptx"
	"github.com/gpunb/gpunb/internal/sim/code"
	"github.com/gpunb/gpunb/internal/sim/shadow"
)

const (
	pageBytes = 4 << 10
	untagged  = 1<<code.TagShift - 1
)

// memory is all the global memory that a launch may touch.
type memory struct {
	regions []*region
	params  []byte
}

// region is a variable, or arrays that overlap.
type region struct {
	address  uint64 // with its tag
	data     []byte
	arrays   []Array
	shape    ptx.Shape // of a variable
	constant bool
	// internal marks the counter that each printf adds to.
	internal bool

	// A region has no history until it is written. If it has been read by then, the launch starts again.
	use       atomic.Uint32
	mustTrack atomic.Bool
	once      sync.Once
	pages     []atomic.Pointer[page]
}

// The values of region.use.
const (
	untouched = iota
	onlyRead
	tracked
)

type page struct {
	sync.Mutex
	shadow.Page
	saved        []byte // the data before the first write
	read, atomic bool
}

func newMemory(k *Kernel, l *Launch) *memory {
	m := new(memory)
	arrays := slices.Clone(l.Arrays)
	// Each instance of slices.SortFunc would be more code for every cell to link.
	sort.Slice(arrays, func(i, j int) bool {
		return cmp.Or(cmp.Compare(arrays[i].Address, arrays[j].Address), len(arrays[j].Data)-len(arrays[i].Data)) < 0
	})
	var r *region
	for _, a := range arrays {
		if r == nil || a.Address >= r.address&untagged+uint64(max(len(r.data), 1)) {
			r = &region{address: a.Address | code.Tag(a.Address), data: a.Data}
			m.regions = append(m.regions, r)
		}
		if size := int(a.Address-r.address&untagged) + len(a.Data); size > len(r.data) {
			r.data = unsafe.Slice(unsafe.SliceData(r.data), size)
		}
		r.arrays = append(r.arrays, a)
	}
	for i, param := range k.program.Params {
		m.params = append(m.params, make([]byte, param.Start+param.Size-len(m.params))...)
		copy(m.params[param.Start:], l.Args[i])
	}
	for _, r := range m.regions {
		sort.Slice(r.arrays, func(i, j int) bool { return r.arrays[i].Param < r.arrays[j].Param })
		for _, a := range r.arrays {
			param := k.program.Params[a.Param]
			copy(m.params[param.Start:][:param.Size], binary.LittleEndian.AppendUint64(nil, a.Address|r.address&^untagged))
		}
	}
	for _, v := range k.Module.variables {
		r := &region{address: v.Address, data: v.Data, shape: v.shape, constant: v.constant, internal: strings.Contains(v.Symbol, "gpunb_printf")}
		if data := l.Variables[v.Key]; len(data) == len(v.Data) {
			r.data = data
		}
		m.regions = append(m.regions, r)
	}
	m.regions = append(m.regions, &region{address: code.ParamsAddress, data: m.params, shape: ptx.Shape{Name: "parameters"}, constant: true})
	return m
}

// constants spreads each of the program's constants over the lanes.
func (k *Kernel) constants(m *memory) []alu.Lanes {
	constants := make([]alu.Lanes, len(k.program.Constants))
	for i, c := range k.program.Constants {
		value := c.Bits
		if c.Size > 0 {
			var word [8]byte
			copy(word[:c.Size], m.params[min(int(c.Bits), len(m.params)):])
			if value = binary.LittleEndian.Uint64(word[:]); c.Signed {
				value = signExtend(value, c.Size)
			}
		}
		fill(&constants[i], allLanes, value)
	}
	return constants
}

// find returns the region that an address was derived from, whether or not it is inside, and the address that its first
// byte has for it. An address from elsewhere, such as another view in an earlier launch, must be inside a region.
func (m *memory) find(address uint64) (found *region, start uint64) {
	const near = 1 << 44
	distance := func(r *region) uint64 { return min(address-r.address, r.address-address) }
	for _, r := range m.regions {
		if address-r.address < uint64(len(r.data)) {
			return r, r.address
		}
		if distance(r) < near && (found == nil || distance(r) < distance(found)) {
			found, start = r, r.address
		}
	}
	for _, r := range m.regions {
		if offset := (address - r.address) & untagged; found == nil && r.arrays != nil && offset < uint64(len(r.data)) {
			return r, address - offset
		}
	}
	return found, start
}

// lead is the offset of the region's first byte in its first page.
func (r *region) lead() int { return int(r.address % pageBytes) }

// tracks reports whether accesses to r go into its history. It is not ok to write one that was read without.
func (r *region) tracks(writes bool) (tracks, ok bool) {
	if r.use.Load() == untouched {
		use := uint32(onlyRead)
		if writes || r.mustTrack.Load() {
			use = tracked
			r.once.Do(func() { r.pages = make([]atomic.Pointer[page], (r.lead()+len(r.data))/pageBytes+1) })
		}
		r.use.CompareAndSwap(untouched, use)
	}
	tracks = r.use.Load() == tracked
	return tracks, tracks || !writes
}

func (r *region) page(index int) *page {
	if r.pages[index].Load() == nil {
		r.pages[index].CompareAndSwap(nil, &page{Page: shadow.NewPage(pageBytes)})
	}
	return r.pages[index].Load()
}

// pageData returns the region's bytes in a page, and their offset in it.
func (r *region) pageData(index int) (data []byte, offset int) {
	start := index*pageBytes - r.lead()
	return r.data[max(start, 0):min(start+pageBytes, len(r.data))], max(-start, 0)
}

func (m *memory) trackAll() {
	for _, r := range m.regions {
		r.mustTrack.Store(!r.constant)
	}
}

// snapshot copies a page for undo. The host may be changing bytes of it that the launch leaves alone. Their copies are never
// used, so the race detector is kept out, as it would not be from the built-in copy.
//
//go:norace
func snapshot(data []byte) []byte {
	const step = 64
	saved, i := make([]byte, len(data)), 0
	for ; i+step <= len(data); i += step {
		*(*[step]byte)(saved[i:]) = [step]byte(data[i:])
	}
	for ; i < len(data); i++ {
		saved[i] = data[i]
	}
	return saved
}

// undo puts back the bytes that were written, and no others, which the host may be using. It forgets all history.
func (m *memory) undo() {
	for _, r := range m.regions {
		for i := range r.pages {
			p := r.pages[i].Swap(nil)
			if p == nil || p.saved == nil {
				continue
			}
			data, offset := r.pageData(i)
			for lo, hi := range p.WrittenRanges() {
				copy(data[lo-offset:hi-offset], p.saved[lo-offset:])
			}
		}
		r.use.Store(untouched)
	}
}

// outputs says how much of each array was written, for those that no other overlaps.
func (m *memory) outputs() (outputs []Output) {
	for _, r := range m.regions {
		if len(r.arrays) != 1 || r.arrays[0].ElemSize == 0 || r.use.Load() != tracked {
			continue
		}
		out, next := Output{Array: r.arrays[0]}, 0 // next is the first element not yet counted
		for i := range r.pages {
			p := r.pages[i].Load()
			if p == nil {
				continue
			}
			out.Read, out.Atomic = out.Read || p.read, out.Atomic || p.atomic
			for lo, hi := range p.WrittenRanges() {
				first := max(next, (i*pageBytes+lo-r.lead())/out.ElemSize)
				next = (i*pageBytes + hi - r.lead() + out.ElemSize - 1) / out.ElemSize
				if out.Written += next - first; first == out.FirstGap {
					out.FirstGap = next
				}
			}
		}
		if out.Written > 0 {
			outputs = append(outputs, out)
		}
	}
	sort.Slice(outputs, func(i, j int) bool { return outputs[i].Param < outputs[j].Param })
	return outputs
}
