package diskcache

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newCache(t *testing.T) *Cache {
	t.Helper()
	t.Setenv("GPUNB_CACHE", filepath.Join(t.TempDir(), "new", "cache"))
	c, err := Open()
	check(t, err)
	return c
}

func (c *Cache) holds(key Key, want [][]byte) bool {
	got, ok := c.Get(key)
	return ok && slices.EqualFunc(got, want, bytes.Equal)
}

var sample = [][]byte{[]byte("code"), {}, []byte("log")}

func TestEntriesArePrivateAndSeparate(t *testing.T) {
	c := newCache(t)
	check(t, c.Put(KeyOf("ab", "c"), sample))
	if !c.holds(KeyOf("ab", "c"), sample) || c.holds(KeyOf("a", "bc"), sample) {
		t.Error("want the entry under its own key and no other")
	}
	for _, path := range []string{c.dir, c.path(KeyOf("ab", "c"))} {
		info, err := os.Stat(path)
		check(t, err)
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %s", path, info.Mode())
		}
	}
}

func TestDamagedEntryIsAMiss(t *testing.T) {
	c, key := newCache(t), KeyOf("k")
	whole := encode(key, sample)
	damaged := [][]byte{append(bytes.Clone(whole), 0), encode(KeyOf("other"), sample)}
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 0x10
		damaged = append(damaged, flipped, whole[:i])
	}
	for _, data := range damaged {
		check(t, os.WriteFile(c.path(key), data, 0o600))
		if _, ok := c.Get(key); ok {
			t.Fatalf("accepted %q", data)
		}
	}
	if check(t, c.Put(key, sample)); !c.holds(key, sample) {
		t.Error("Put did not replace the damaged entry")
	}
}

func TestWhatOthersCanWriteIsNotTrusted(t *testing.T) {
	c, key := newCache(t), KeyOf("k")
	check(t, c.Put(key, sample))
	check(t, os.Chmod(c.path(key), 0o666))
	if c.holds(key, sample) {
		t.Error("read an entry that others can write")
	}
	check(t, os.Chmod(c.dir, 0o770))
	if _, err := Check(); err == nil || !strings.Contains(err.Error(), "other users can write to "+c.dir) {
		t.Errorf("a folder that the group can write gave %v", err)
	}

	check(t, os.Chmod(c.dir, 0o700))
	if os.Chown(c.dir, os.Geteuid()+1, -1) != nil {
		t.Setenv("GPUNB_CACHE", "/") // we are not root, who owns this
	}
	if _, err := Open(); err == nil || !strings.Contains(err.Error(), "belongs to another user") {
		t.Errorf("another user's folder gave %v", err)
	}
}

func TestTrimRemovesLeastRecentlyUsedAndOnlyItsOwn(t *testing.T) {
	c := newCache(t)
	c.limit = 3 * int64(len(encode(Key{}, sample)))
	age := func(path string, hours int) {
		then := time.Now().Add(-time.Duration(hours) * time.Hour)
		check(t, os.Chtimes(path, then, then))
	}
	for i, name := range []string{"used", "stale", "recent"} {
		check(t, c.Put(KeyOf(name), sample))
		age(c.path(KeyOf(name)), 9-i)
	}
	abandoned, underway := c.path(KeyOf("x"))+".123", c.path(KeyOf("y"))+".456"
	foreign := []string{filepath.Join(c.dir, "thesis.gpunb"), filepath.Join(c.dir, KeyOf("z").String()), c.path(Key{}) + ".bak"}
	for _, path := range append(foreign, abandoned) {
		check(t, os.WriteFile(path, make([]byte, 1000), 0o600))
		age(path, 100)
	}
	check(t, os.WriteFile(underway, nil, 0o600))

	c.Get(KeyOf("used"))
	check(t, c.Put(KeyOf("new"), sample))

	want := append([]string{underway, c.path(KeyOf("used")), c.path(KeyOf("recent")), c.path(KeyOf("new"))}, foreign...)
	got, err := filepath.Glob(filepath.Join(c.dir, "*"))
	check(t, err)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("left\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	if c.Put(KeyOf("huge"), [][]byte{make([]byte, c.limit)}) == nil || !c.holds(KeyOf("new"), sample) {
		t.Error("an entry larger than the cache must be refused, and push nothing out")
	}
}

func TestReadersNeverSeeAHalfWrittenEntry(t *testing.T) {
	c, key := newCache(t), KeyOf("k")
	large := [][]byte{bytes.Repeat([]byte("cubin"), 20000)}
	check(t, c.Put(key, large))
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 20 {
				if err := c.Put(key, large); err != nil || !c.holds(key, large) {
					t.Errorf("the entry was unreadable after Put returned %v", err)
				}
			}
		})
	}
	group.Wait()
}

func TestCheckCountsEntriesAndLeavesNone(t *testing.T) {
	c := newCache(t)
	check(t, c.Put(KeyOf("k"), sample))
	want := Status{Dir: c.dir, Entries: 1, Bytes: int64(len(encode(Key{}, sample)))}
	for range 2 {
		if got, err := Check(); got != want || err != nil {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
	t.Setenv("GPUNB_CACHE", filepath.Join(c.path(KeyOf("k")), "under a file"))
	if _, err := Check(); err == nil || !strings.Contains(err.Error(), "GPUNB_CACHE") {
		t.Errorf("a folder that cannot be made gave %v", err)
	}
}
