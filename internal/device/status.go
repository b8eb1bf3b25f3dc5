package device

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
)

// Status is a variable where a kernel on a GPU records a failed check, since a trap would cost the process its GPU.
// Its first word is 0 until then.
type Status struct {
	Memory  driver.Memory
	Explain func(record []byte) string

	// mu keeps a launch and its reading together, so that goroutines do not get each other's failures.
	mu sync.Mutex
	// All streams share the record, and it does not say whose failure it holds. So a failure goes to every launch that
	// was unread when it was taken: better to blame a sound launch than to pass one that stopped halfway.
	taken  atomic.Uint64
	latest string
}

// take follows launches that began when the given number of failures had been taken. It returns the failure that they
// may have met, if there was one, and clears the record. The caller holds mu.
func (st *Status) take(c *Call, takenBefore uint64) (failure string) {
	c.traceWait()
	d, s, record := c.Device.Driver, c.Stream(), make([]byte, st.Memory.Size)
	c.Check(cmp.Or(d.Download(record, st.Memory, s), d.Sync(s)))
	if binary.LittleEndian.Uint64(record) != 0 {
		// A launch on another stream may be halfway through the record.
		c.Check(cmp.Or(d.Sync(0), d.Download(record, st.Memory, s), d.Zero(st.Memory, s), d.Sync(s)))
		st.latest = st.Explain(record)
		st.taken.Add(1)
		return st.latest
	}
	if st.taken.Load() != takenBefore {
		return st.latest + "\nThe kernel was queued on several streams at once, so this may be another launch's failure."
	}
	return ""
}

func (c *Call) launchChecked(k Kernel, shape Shape) {
	status := k.Status
	k.Status = nil
	if c.stream != nil || timing() {
		takenBefore := status.taken.Load()
		c.Launch(k, shape)
		c.Device.statuses.watch(unread{status, c.Stream(), c.stream != nil && c.stream.Private, takenBefore})
		return
	}
	c.report([]string{func() string {
		status.mu.Lock()
		defer status.mu.Unlock()
		c.Launch(k, shape)
		return status.take(c, status.taken.Load())
	}()})
}

// MakePrivate comes before any work on the call's stream. It keeps a wait for the whole device from taking that stream's
// failed checks, so its owner must wait for it.
func (c *Call) MakePrivate() { c.stream.Private = true }

// readStatuses follows a wait for their launches.
func (c *Call) readStatuses(due []unread) {
	failures := make([]string, len(due))
	for i, u := range due {
		if slices.ContainsFunc(due[:i], func(earlier unread) bool { return earlier.status == u.status }) {
			continue // the oldest launch stands for the others
		}
		func() {
			u.status.mu.Lock()
			defer u.status.mu.Unlock()
			failures[i] = u.status.take(c, u.takenBefore)
		}()
	}
	c.report(failures)
}

// report does not go through Check, which would take the GPU for lost.
func (c *Call) report(failures []string) {
	if failures = slices.DeleteFunc(failures, func(f string) bool { return f == "" }); len(failures) > 0 {
		c.Check(c.Device.wait(c.Stream())) // what the kernel printed may explain it
		panic(&fault.Error{Op: c.Op, Err: fault.ErrDevice, Message: strings.Join(failures, "\n")})
	}
}

// statusWatch holds the statuses of launches that nobody has waited for.
type statusWatch struct {
	active atomic.Bool
	mu     sync.Mutex
	unread []unread
}

type unread struct {
	status      *Status
	stream      driver.Stream
	private     bool
	takenBefore uint64
}

func (w *statusWatch) watch(u unread) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Contains(w.unread, u) {
		w.unread = append(w.unread, u)
	}
	w.active.Store(true)
}

// due comes before a wait for s, and hands over what that wait covers.
func (w *statusWatch) due(s driver.Stream) (due []unread) {
	if !w.active.Load() {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.unread = slices.DeleteFunc(w.unread, func(u unread) bool {
		covered := u.stream == s || s == 0 && !u.private
		if covered {
			due = append(due, u)
		}
		return covered
	})
	w.active.Store(len(w.unread) > 0)
	return due
}
