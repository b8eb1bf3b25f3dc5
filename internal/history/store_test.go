package history

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// useCache gives the test a cache folder that does not exist yet, and returns the path of the file.
func useCache(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "cache")
	t.Setenv("GPUNB_CACHE", dir)
	return filepath.Join(dir, fileName)
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, s *Store) {
	t.Helper()
	if err := s.Save(); err != nil {
		t.Error(err)
	}
}

func TestSamplesAddUpAcrossProcesses(t *testing.T) {
	useCache(t)
	keys := []string{"plain", "", "not UTF-8 \xff", strings.Repeat("long", 100)}
	for run := 1; run <= Enough; run++ {
		s := Open()
		for _, key := range keys {
			s.Model(key).Add(10, 700)
		}
		save(t, s)
		save(t, s) // must not count the samples twice
		for _, key := range keys {
			expect(t, Open().Model(key), 10, 700, run == Enough)
		}
	}
}

func TestNothingIsWrittenWithoutCause(t *testing.T) {
	path := useCache(t)
	memory := New()
	memory.Model("a").Add(1, 1)
	save(t, memory)
	save(t, Open())
	if _, err := os.Stat(filepath.Dir(path)); err == nil {
		t.Error("the cache folder was made")
	}
}

func TestSavesAreMerged(t *testing.T) {
	useCache(t)
	stores := []*Store{Open(), Open(), Open()}
	var group sync.WaitGroup
	for i, s := range stores {
		calibrate(s.Model(strconv.Itoa(i)), 10, 100)
		s.Model("shared").Add(10, 200)
		group.Go(func() { save(t, s) })
	}
	group.Wait()
	for i := range stores {
		expect(t, Open().Model(strconv.Itoa(i)), 10, 100, true)
	}
	expect(t, Open().Model("shared"), 10, 200, true)
}

func TestDamagedFileIsReplaced(t *testing.T) {
	path := useCache(t)
	for _, text := range []string{
		"", "\x00\x01", "null", `{"version":1,"models":{"a":{"runs":[[10,`, `{"version":1,"models":7}`,
		`{"version":1,"models":{"a":{"runs":[[-1,5],[10,-5],[3e38,5]]}}}`, strings.Repeat(" ", maxBytes+1),
	} {
		put(t, path, text)
		s := Open()
		expect(t, s.Model("a"), 10, 0, false)
		calibrate(s.Model("a"), 10, 100)
		save(t, s)
		expect(t, Open().Model("a"), 10, 100, true)
	}
}

func TestNewerFileIsKept(t *testing.T) {
	path := useCache(t)
	const newer = `{"version":2,"models":["of another shape"]}`
	put(t, path, newer)
	s := Open()
	calibrate(s.Model("a"), 10, 100)
	if err := s.Save(); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("Save returned %v", err)
	}
	if data, _ := os.ReadFile(path); string(data) != newer {
		t.Errorf("the file now holds %s", data)
	}
}

func TestFailedSaveLosesNothing(t *testing.T) {
	dir := filepath.Dir(useCache(t))
	put(t, dir, "a file where the folder should be")
	s := Open()
	calibrate(s.Model("a"), 10, 100)
	if s.Save() == nil {
		t.Error("Save returned no error")
	}
	if err := os.Remove(dir); err != nil {
		t.Fatal(err)
	}
	save(t, s)
	expect(t, Open().Model("a"), 10, 100, true)
}

func TestOldestModelsMakeWay(t *testing.T) {
	for name, c := range map[string]struct{ models, sizes int }{"models": {maxModels, 1}, "samples": {maxSamples / 100, 40}} {
		t.Run(name, func(t *testing.T) {
			useCache(t)
			s := Open()
			calibrate(s.Model("old"), 10, 100)
			save(t, s)
			for i := range c.models {
				for power := range c.sizes {
					calibrate(s.Model(strconv.Itoa(i)), 1<<power, 100)
				}
			}
			save(t, s)
			calibrate(s.Model("recent"), 10, 100)
			save(t, s)
			expect(t, Open().Model("old"), 10, 0, false)
			expect(t, Open().Model("recent"), 10, 100, true)
		})
	}
}
