package device

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/pool"
)

func checkedKernel() (k Kernel, record []byte) {
	record = make([]byte, 16)
	return Kernel{Name: "k", Function: 1, Status: &Status{
		Memory:  driver.Memory{Ptr: 64, Size: len(record), Host: record},
		Explain: func(record []byte) string { return fmt.Sprint("check ", record[0]) },
	}}, record
}

func TestFailedCheckIsReportedOnceAndKeepsTheGPU(t *testing.T) {
	d, _ := newFake(t)
	k, record := checkedKernel()
	one, other := &pool.Stream{Handle: 1}, &pool.Stream{Handle: 2}
	wait := func(s *pool.Stream) { d.Do("Sync", s, (*Call).Wait) }
	for name, test := range map[string]struct{ quiet, loud func() }{
		"Launch": {func() {}, func() { launch(d, nil, k) }},
		"Time":   {func() {}, func() { Time("Time", func() { launch(d, nil, k); launch(d, nil, k) }) }},
		"stream": {func() { launch(d, one, k); wait(other) }, func() { wait(one) }},
		"device": {func() { launch(d, one, k) }, func() { wait(nil) }},
		"both":   {func() { launch(d, one, k); launch(d, other, k) }, func() { wait(nil) }},
		"event":  {func() { launch(d, one, k) }, func() { d.Do("Elapsed", nil, (*Call).FinishPrinting) }},
	} {
		record[0] = 7
		if err := failureOf(test.quiet); err != nil {
			t.Errorf("%s: too early: %v", name, err)
		}
		if err := failureOf(test.loud); !errors.Is(err, fault.ErrDevice) || !strings.HasSuffix(err.Error(), ": check 7") {
			t.Errorf("%s: got %v", name, err)
		}
		if err := failureOf(func() { test.quiet(); test.loud() }); err != nil {
			t.Errorf("%s: the next launch gave %v", name, err)
		}
	}
}

func TestAnotherLaunchCannotHideAStreamsFailedCheck(t *testing.T) {
	d, _ := newFake(t)
	k, record := checkedKernel()
	failing := &pool.Stream{Handle: 1}
	run := func(s *pool.Stream) error {
		return failureOf(func() { launch(d, s, k); d.Do("Sync", s, (*Call).Wait) })
	}
	for _, other := range []*pool.Stream{{Handle: 2}, nil} {
		launch(d, failing, k)
		record[0] = 7
		if run(other) == nil {
			t.Error("the first to read the record got no error")
		}
		if err := run(failing); !errors.Is(err, fault.ErrDevice) || !strings.Contains(err.Error(), "check 7") {
			t.Errorf("the stream that failed got %v", err)
		}
		if err := errors.Join(run(failing), run(other)); err != nil {
			t.Errorf("later launches gave %v", err)
		}
	}
}

func TestPrivateStreamKeepsItsFailedCheck(t *testing.T) {
	d, _ := newFake(t)
	k, record := checkedKernel()
	s := &pool.Stream{Handle: 1}
	d.Do("NewScheduler", s, (*Call).MakePrivate)
	launch(d, s, k)
	record[0] = 7
	if err := failureOf(func() { d.Do("Sync", nil, (*Call).Wait) }); err != nil {
		t.Errorf("a wait for the device took it: %v", err)
	}
	if err := failureOf(func() { d.Do("Sync", s, (*Call).Wait) }); !errors.Is(err, fault.ErrDevice) {
		t.Errorf("the stream got %v", err)
	}
}
