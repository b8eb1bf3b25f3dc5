package keep

import (
	"math/rand/v2"
	"sort"
	"sync"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/pool"
)

// inProcess is the store of a program that is not a cell. Each entry counts as a use of its region.
type inProcess struct {
	mu   sync.Mutex
	kept map[string]Entry
}

var local inProcess

func (s *inProcess) list() ([]Entry, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.entries(), nil
}

func (s *inProcess) entries() []Entry {
	var all []Entry
	for _, e := range s.kept {
		all = append(all, e)
	}
	sort.Slice(all, func(i, j int) bool { return all[i].Name < all[j].Name })
	return all
}

func (s *inProcess) put(e Entry, d *device.Device, fill func(driver.Memory)) (*region, error) {
	e.Block, e.InHost = rand.Uint64()|1, !d.IsGPU()
	r, err := openRegion(e.Block, d, func(r *region) error {
		allocator := pool.BudgetOf(e.Device).Limit(d.Driver)
		memory, err := allocator.Alloc(max(e.Bytes, 1))
		r.memory, r.unmap = memory, func() { _ = allocator.Free(memory) }
		return err
	})
	if err != nil {
		return nil, err
	}
	defer r.release()
	fill(r.memory.Slice(0, e.Bytes))

	s.mu.Lock()
	defer s.mu.Unlock()
	s.drop(e.Name)
	if s.kept == nil {
		s.kept = map[string]Entry{}
	}
	s.kept[e.Name] = e
	useRegion(e.Block)
	return useRegion(e.Block), nil
}

func (s *inProcess) describe(e Entry) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.kept[e.Name]
	if old.Block != e.Block {
		return false, nil
	}
	old.Type, old.Layout, old.Shape = e.Type, e.Layout, e.Shape
	s.kept[e.Name] = old
	return true, nil
}

func (s *inProcess) get(name string, accept func(Entry) (*device.Device, error)) (*region, Entry, error) {
	s.mu.Lock()
	e, found := s.kept[name]
	if !found {
		defer s.mu.Unlock()
		return nil, e, unknownName(name, s.entries())
	}
	r := useRegion(e.Block)
	s.mu.Unlock()
	if _, err := accept(e); err != nil {
		r.release()
		return nil, e, err
	}
	return r, e, nil
}

func (s *inProcess) forget(name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.drop(name) {
		return unknownName(name, s.entries())
	}
	return nil
}

func (s *inProcess) drop(name string) bool {
	e, found := s.kept[name]
	if found {
		delete(s.kept, name)
		regions.Lock()
		r := regions.byBlock[e.Block]
		regions.Unlock()
		r.release()
	}
	return found
}
