package keep

import (
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"syscall"
	"unsafe"

	"github.com/gpunb/gpunb/internal/cuda"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/keep/wire"
	"github.com/gpunb/gpunb/internal/notebook"
	"github.com/gpunb/gpunb/internal/pool"
)

// remote is the store of a notebook: its kernel's holder.
type remote struct {
	address      *net.UnixAddr
	kernel, user int
}

// ask makes a request that leases nothing. With no holder, everything is missing.
func (s *remote) ask(op wire.Op, e Entry) (wire.Reply, error) {
	l, err := s.dial()
	if l == nil {
		return wire.Reply{Missing: true}, err
	}
	defer l.end()
	return l.ask(op, e)
}

func (s *remote) list() ([]Entry, error) {
	reply, err := s.ask(wire.List, Entry{})
	return reply.All, err
}

func (s *remote) describe(e Entry) (bool, error) {
	reply, err := s.ask(wire.Describe, e)
	return !reply.Missing, err
}

func (s *remote) forget(name string) error {
	reply, err := s.ask(wire.Forget, Entry{Name: name})
	if err == nil && reply.Missing {
		return missing(name, reply)
	}
	return err
}

func missing(name string, reply wire.Reply) error {
	if reply.Holder == 0 {
		return fault.New(fault.ErrArgument, "no array is kept as %q, and nothing is kept at all: either Keep has not run since "+
			"the kernel started, or the process that holds kept arrays was killed; run the cell that calls Keep", name)
	}
	return unknownName(name, reply.All)
}

func (s *remote) get(name string, accept func(Entry) (*device.Device, error)) (*region, Entry, error) {
	l, err := s.dial()
	if err != nil {
		return nil, Entry{}, err
	} else if l == nil {
		return nil, Entry{}, missing(name, wire.Reply{})
	}
	defer l.end()
	reply, err := l.ask(wire.Attach, Entry{Name: name})
	if err == nil && reply.Missing {
		err = missing(name, reply)
	}
	if err != nil {
		return nil, Entry{}, err
	}
	d, err := accept(reply.Entry)
	if err != nil {
		return nil, Entry{}, err
	}
	r, err := l.open(reply, d)
	return r, reply.Entry, err
}

var warnedOfHostMemory sync.Once

func (s *remote) put(e Entry, d *device.Device, fill func(driver.Memory)) (*region, error) {
	l, r, err := s.reserve(e, d)
	if err != nil {
		return nil, err
	}
	defer r.release()
	fill(r.memory.Slice(0, e.Bytes))
	if _, err := l.ask(wire.Commit, Entry{}); err != nil {
		return nil, err
	}
	return useRegion(r.block), nil
}

// reserve leases a new block on d, or in host memory if that is all that the processes can share.
// The lease lasts as long as the region.
func (s *remote) reserve(e Entry, d *device.Device) (*lease, *region, error) {
	card, onGPU := d.Driver.(*cuda.Card)
	var why string
	switch {
	case !onGPU || os.Getenv("GPUNB_IPC") == "off":
	case cuda.LacksIPC(card):
		why = "the driver offers no IPC"
	default:
		l, r, err := s.reserveAs(e, d)
		if _, broken := errors.AsType[holderError](err); broken || !errors.Is(err, fault.ErrUnavailable) {
			return l, r, err
		}
		why = fault.In("", err).Message
	}
	e.InHost = true
	l, r, err := s.reserveAs(e, d)
	if err == nil && why != "" {
		warnedOfHostMemory.Do(func() {
			notebook.Warn(fmt.Sprintf("%q is kept in host memory, which the GPU reaches slowly, since %s. Clone it for heavy work.", e.Name, why))
		})
	}
	return l, r, err
}

func (s *remote) reserveAs(e Entry, d *device.Device) (*lease, *region, error) {
	// By the time that the holder has answered, its ledger counts the block.
	budget, size := pool.BudgetOf(e.Device), wire.Footprint(e)
	if err := budget.Take(size); err != nil {
		return nil, nil, err
	}
	defer budget.Return(size)
	l, err := s.dialOrStart()
	if err != nil {
		return nil, nil, err
	}
	defer l.end()
	reply, err := l.ask(wire.Reserve, e)
	if err != nil {
		return nil, nil, err
	}
	r, err := l.open(reply, d)
	return l, r, err
}

// open maps the leased block, unless this process has done so already. A new region takes the lease over.
func (l *lease) open(reply wire.Reply, d *device.Device) (*region, error) {
	return openRegion(reply.Entry.Block, d, func(r *region) (err error) {
		var unmap func()
		r.memory.Size = max(reply.Entry.Bytes, 1)
		card, _ := d.Driver.(*cuda.Card)
		if reply.Entry.InHost {
			unmap, err = mapFile(&r.memory, l.file, card)
		} else {
			r.memory.Ptr, err = cuda.Import(card, reply.Handle)
			unmap = func() { _ = cuda.CloseImport(card, r.memory.Ptr) } // it fails only on a lost device
		}
		if err != nil {
			return err
		}
		l.taken = true
		r.unmap = func() {
			unmap()
			l.hangUp()
		}
		return nil
	})
}

// mapFile gives memory the address of a shared file: for the card, or for the host if that is nil.
func mapFile(memory *driver.Memory, file *os.File, card *cuda.Card) (unmap func(), err error) {
	if file == nil {
		return nil, fault.New(fault.ErrUnavailable, "this process has too many open files to attach another array; Free some")
	}
	host, err := syscall.Mmap(int(file.Fd()), 0, memory.Size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	if err != nil {
		return nil, fault.New(fault.ErrOutOfMemory, "mmap failed: %v", err)
	}
	if card == nil {
		memory.Ptr, memory.Host = driver.Ptr(uintptr(unsafe.Pointer(&host[0]))), host
		return func() { _ = syscall.Munmap(host) }, nil
	}
	if memory.Ptr, err = cuda.MapHost(card, host); err != nil {
		_ = syscall.Munmap(host)
		return nil, err
	}
	return func() {
		_ = card.Unpin(host) // it fails only on a lost device
		_ = syscall.Munmap(host)
	}, nil
}
