package keep_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/keep"
	"github.com/gpunb/gpunb/internal/keep/wire"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

func TestArraysSurviveTheirCell(t *testing.T) {
	ends := []struct {
		signal syscall.Signal
		phrase string
	}{{0, "panic: oops"}, {syscall.SIGINT, "signal: interrupt"}, {syscall.SIGKILL, "signal: killed"}}
	for _, end := range ends {
		t.Run(fmt.Sprint(int(end.signal)), func(t *testing.T) {
			n := newNotebook(t)
			n.start(func() {
				gpunb.Keep("a", gpunb.Zeros[int](2)).CopyFrom([]int{1, 2})
				pause()
				panic("oops")
			}).diesOf(end.signal, end.phrase)
			n.run(func() { want(t, gpunb.Kept[int]("a"), "[1 2]") })
		})
	}
}

func TestArraysSurviveAFault(t *testing.T) {
	nvrtctest.Require(t)
	byEachRoute(t, func(t *testing.T, n *notebook) {
		n.run(func() {
			a, next := gpunb.Keep("a", gpunb.Iota[int32](3)), gpunb.Zeros[int32](5)
			k := gpunb.MustCompile("__global__ void k(int *a, int *nothing) { *nothing = *a; }").Kernel("k")
			wantError(t, gpunb.ErrDevice, func() { k.Launch(gpunb.Threads(1, 1), a, nil) })
			if a.Device().IsGPU() {
				wantError(t, gpunb.ErrDevice, func() { gpunb.Keep("a", next) }, "the GPU is lost")
				a.Free()
				wantError(t, gpunb.ErrDevice, func() { gpunb.Kept[int32]("a") }, "the GPU is lost")
			}
		})
		n.run(func() {
			want(t, gpunb.Kept[int32]("a"), "[0 1 2]")
			want(t, gpunb.Keep("b", gpunb.Iota[int32](2)), "[0 1]")
		})
	})
}

func TestAKeepCutShortLeavesTheOldValue(t *testing.T) {
	n := newNotebook(t, "GPUNB_IPC=off")
	n.run(func() { gpunb.Keep("a", gpunb.Iota[int](3)) })
	copying := n.start(func() { keep.PutOnCPU("a", 1<<20, pause) })
	n.awaitBlocks(2)
	n.run(func() { want(t, gpunb.Kept[int]("a"), "[0 1 2]") })
	copying.diesOf(syscall.SIGKILL, "signal: killed")
	n.awaitBlocks(1)
	n.run(func() { want(t, gpunb.Kept[int]("a"), "[0 1 2]") })
}

func TestAKeepThatDoesNotFitLeavesTheOldValue(t *testing.T) {
	n := newNotebook(t)
	n.run(func() {
		gpunb.Keep("a", gpunb.Iota[int](3))
		tooMuch := gpunb.CPU().Properties().MemoryBytes + 1
		wantError(t, gpunb.ErrOutOfMemory, func() { keep.PutOnCPU("a", tooMuch, func() {}) }, `keeping "a" takes`, `kept now: "a" (3 × int)`)
		want(t, gpunb.Kept[int]("a"), "[0 1 2]")
	})
}

// awaitBlocks waits until the holder has that many blocks of host memory, where the system shows that.
func (n *notebook) awaitBlocks(count int) {
	n.Helper()
	if !inCell() && runtime.GOOS == "linux" {
		n.await(fmt.Sprint(count, " blocks"), func() bool { return n.blocks() == count })
	}
}

func (n *notebook) blocks() (count int) {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", n.holder()))
	for _, file := range files {
		if target, _ := os.Readlink(file); strings.Contains(target, "gpunb-kept") {
			count++
		}
	}
	return count
}

func TestAnotherProcessKeepsItsMemory(t *testing.T) {
	byEachRoute(t, func(t *testing.T, n *notebook) {
		user := n.start(func() {
			a, b := gpunb.Keep("a", gpunb.Full(2, 1)), gpunb.Keep("b", gpunb.Full(2, 2))
			pause()
			want(t, a, "[1 5]")
			want(t, b, "[2 2]")
		})
		n.run(func() {
			gpunb.Kept[int]("a").CopyFrom([]int{1, 5})
			gpunb.Forget("a")
			gpunb.Keep("b", gpunb.Full(2, 3))
		})
		n.run(func() { gpunb.Keep("c", gpunb.Full(2, 4)) })
		user.finish()
		n.run(func() { want(t, gpunb.Kept[int]("b"), "[3 3]") })
	})
}

func TestMemoryGoesAfterItsLastUser(t *testing.T) {
	n := newNotebook(t, "GPUNB_IPC=off")
	user := n.start(func() {
		a := gpunb.Keep("attached", gpunb.Iota[int](3))
		gpunb.Keep("freed", a).Free()
		gpunb.Forget("attached")
		gpunb.Forget("freed")
		pause()
		runtime.KeepAlive(a)
	})
	n.awaitBlocks(1)
	user.finish()
	n.awaitBlocks(0)
}

func TestReplacedValuesDoNotPileUp(t *testing.T) {
	n := newNotebook(t, "GPUNB_IPC=off")
	loop := n.start(func() {
		for i := range 200 {
			gpunb.Keep("a", gpunb.Full(1, i))
		}
		pause()
	})
	if blocks := n.blocks(); blocks > 40 || blocks == 0 && runtime.GOOS == "linux" {
		t.Errorf("the holder has %d blocks", blocks)
	}
	loop.finish()
}

func TestAKilledHolder(t *testing.T) {
	byEachRoute(t, func(t *testing.T, n *notebook) {
		user := n.start(func() {
			a := gpunb.Keep("a", gpunb.Iota[int](3))
			pause()
			wantError(t, gpunb.ErrArgument, func() { gpunb.Kept[int]("a") }, "was killed", "run the cell that calls Keep")
			want(t, a, "[0 1 2]")
			gpunb.Keep("rescued", a)
		})
		outside(n.killHolder)
		user.finish()
		n.run(func() {
			want(t, gpunb.Kept[int]("rescued"), "[0 1 2]")
			wantError(t, gpunb.ErrArgument, func() { gpunb.Kept[int]("a") }, `kept now: "rescued"`)
		})
	})
}

func TestAHolderKilledDuringAKeep(t *testing.T) {
	n := newNotebook(t)
	copying := n.start(func() {
		wantError(t, gpunb.ErrUnavailable, func() { keep.PutOnCPU("a", 8, pause) }, "has ended", "Keep them again")
		want(t, gpunb.Keep("a", gpunb.Iota[int](2)), "[0 1]")
	})
	outside(n.killHolder)
	copying.finish()
}

func TestTheHolderEndsWithItsKernel(t *testing.T) {
	n := newNotebook(t)
	n.run(func() { gpunb.Keep("a", gpunb.Iota[int](3)) })
	pid := n.holder()
	if pid == 0 {
		t.Fatal("there is no holder")
	}
	n.must(n.kernel.Process.Kill()) // and nobody reaps it
	n.awaitNoHolder()
	n.await("the holder's process to end", func() bool {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
	})
}

func TestTwoNotebooksDoNotMeet(t *testing.T) {
	first := newNotebook(t)
	second := first.notebook()
	first.run(func() { gpunb.Keep("a", gpunb.Full(1, 1)) })
	second.run(func() {
		wantError(t, gpunb.ErrArgument, func() { gpunb.Kept[int]("a") })
		gpunb.Keep("a", gpunb.Full(1, 2))
	})
	first.run(func() { want(t, gpunb.Kept[int]("a"), "[1]") })
	outside(func() {
		first.must(first.kernel.Process.Kill())
		first.awaitNoHolder()
	})
	second.run(func() { want(t, gpunb.Kept[int]("a"), "[2]") })
}

func TestWithoutAnInstallation(t *testing.T) {
	n := newNotebook(t)
	n.run(func() {
		wantError(t, gpunb.ErrUnavailable, func() { gpunb.Keep("a", gpunb.Iota[int](1)) }, "does not start", "gpunb install")
	}, "GPUNB_HOME="+t.TempDir())
	n.run(func() { want(t, gpunb.Keep("a", gpunb.Iota[int](1)), "[0]") })
}

func TestAHolderOfAnotherUserIsRefused(t *testing.T) {
	n := newNotebook(t)
	n.run(func() {
		gpunb.Keep("a", gpunb.Iota[int](1))
		wantText(t, fmt.Sprint(keep.ListAs(os.Geteuid()+1)), "belongs to another user", "restart the kernel")
	})
}

func TestAHolderOfAnotherVersionIsRefused(t *testing.T) {
	n := newNotebook(t)
	outside(func() {
		listener, err := wire.Listen(wire.Address(n.folder))
		n.must(err)
		t.Cleanup(func() { _ = listener.Close() })
		go answerInAnotherVersion(listener)
	})
	n.run(func() {
		wantError(t, gpunb.ErrUnavailable, func() { gpunb.Keep("a", gpunb.Iota[int](1)) }, "another version", "restart the kernel")
	})
}

func answerInAnotherVersion(listener *net.UnixListener) {
	if conn, err := listener.AcceptUnix(); err == nil {
		_, _ = wire.Receive(conn, new(wire.Request))
		_, _ = conn.Write([]byte{0, 0, 0, wire.Version + 1, 0, 0, 0, 0})
		_ = conn.Close()
	}
}
