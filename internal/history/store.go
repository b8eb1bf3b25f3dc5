package history

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"sync"
	"unicode/utf8"

	"github.com/gpunb/gpunb/internal/userdir"
)

// Store is a set of models. Any goroutine may call its methods.
type Store struct {
	path    string // empty for a store in memory
	pathErr error  // why the user has no cache folder

	saving sync.Mutex

	mu     sync.Mutex
	loaded map[string]storedModel
	models map[string]*Model
}

// New returns an empty store that lives in memory only.
func New() *Store { return &Store{models: map[string]*Model{}} }

// Open returns the store in the user's cache folder. It is empty if the file is missing, damaged or from a newer gpunb.
func Open() *Store {
	s := New()
	dir, err := userdir.Cache()
	if err != nil {
		s.pathErr = err
		return s
	}
	s.path = filepath.Join(dir, fileName)
	s.loaded, _ = read(s.path) // Save reports what is wrong
	return s
}

// Model returns the model of that name, the same one each time. It takes a lock, so keep the result.
func (s *Store) Model(key string) *Model {
	key = storable(key)
	s.mu.Lock()
	defer s.mu.Unlock()
	m := s.models[key]
	if m == nil {
		m = s.loaded[key].model()
		s.models[key] = m
	}
	return m
}

// storable replaces a key that is long, or that JSON would alter, by its hash.
func storable(key string) string {
	if len(key) <= maxKey && utf8.ValidString(key) {
		return key
	}
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:])
}

// Save adds the samples taken since the last Save to those in the file, which other processes may have changed.
// It does nothing if there are none, or if the store came from New. After an error the store works as before, and the file
// is as it was. A damaged file is replaced; one from a newer gpunb is left alone, with an error.
func (s *Store) Save() error {
	if s.path == "" {
		return s.pathErr
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	fresh := s.takeUnsaved()
	if len(fresh) == 0 {
		return nil
	}
	if err := merge(s.path, fresh); err != nil {
		for key, runs := range fresh {
			s.Model(key).markUnsaved(runs)
		}
		return fmt.Errorf("run times were not saved: %w", err)
	}
	return nil
}

func (s *Store) takeUnsaved() map[string][]sample {
	s.mu.Lock()
	defer s.mu.Unlock()
	fresh := map[string][]sample{}
	for key, m := range s.models {
		if runs := m.takeUnsaved(); len(runs) > 0 {
			fresh[key] = runs
		}
	}
	return fresh
}

func (m *Model) takeUnsaved() (runs []sample) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for b := range m.recent {
		recent := &m.recent[b]
		runs = append(runs, recent.runs[recent.count-recent.unsaved:recent.count]...)
		recent.unsaved = 0
	}
	return runs
}

// markUnsaved undoes takeUnsaved.
func (m *Model) markUnsaved(runs []sample) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, run := range runs {
		recent := &m.recent[bucketOf(run.size)]
		recent.unsaved = min(recent.unsaved+1, recent.count)
	}
}
