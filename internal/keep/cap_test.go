package keep_test

import (
	"fmt"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

const (
	mebibyte = 1 << 20
	smallCap = "GPUNB_MEMORY_CAP=16MiB"
)

func mebibytes(n int) *gpunb.Array[byte] { return gpunb.Upload(make([]byte, n*mebibyte)) }

func wantOverCap(t *testing.T, call func(), texts ...string) {
	t.Helper()
	wantError(t, gpunb.ErrOutOfMemory, call, append(texts, "memory cap of 16 MiB", "Whoever runs this server", "GPUNB_MEMORY_CAP")...)
}

func TestKeptArraysCountTowardsTheCapInLaterCells(t *testing.T) {
	for _, route := range []string{"GPUNB_IPC=", "GPUNB_IPC=off"} {
		t.Run(route, func(t *testing.T) {
			n := newNotebook(t, route, smallCap)
			n.run(func() { gpunb.Keep("a", mebibytes(6)) })
			n.run(func() {
				wantOverCap(t, func() { mebibytes(12) }, "12 MiB more", "0 B in use and 6 MiB kept")
				attached := gpunb.Kept[byte]("a") // which counts only once
				mebibytes(10).Free()
				wantOverCap(t, func() { gpunb.Keep("a", mebibytes(6)) }, `"a" was not kept`, "6 MiB in use")

				gpunb.Forget("a")
				wantOverCap(t, func() { mebibytes(12) }, "6 MiB kept")
				attached.Free()
				mebibytes(16).Free()
				gpunb.Keep("b", mebibytes(8)) // the pool gives up what it has cached
			})
			n.run(func() { wantOverCap(t, func() { mebibytes(12) }, "8 MiB kept") })
			outside(n.killHolder)
			n.run(func() { mebibytes(16) })
		})
	}
}

func TestTheCapHoldsInAPlainProgram(t *testing.T) {
	newNotebook(t, "GONB_TMP_DIR=", smallCap).run(func() {
		for range 10 {
			mebibytes(8) // garbage makes way
		}
		a := mebibytes(6)
		gpunb.Keep("a", a).Free()
		wantOverCap(t, func() { gpunb.Keep("b", a) }, `"b" was not kept`)
		gpunb.Forget("a")
		gpunb.Keep("b", a)
		if gpunb.Default() != gpunb.CPU() {
			gpunb.Zeros[byte](16*mebibyte, gpunb.On(gpunb.CPU())) // another kind of device has a cap of its own
		}
	})
}

func TestManySmallKeptArraysReachTheCap(t *testing.T) {
	newNotebook(t, smallCap).run(func() {
		a := mebibytes(1)
		wantOverCap(t, func() {
			for i := range 16 {
				gpunb.Keep(fmt.Sprint(i), a).Free()
			}
		})
	})
}

func TestABadCapIsRefused(t *testing.T) {
	newNotebook(t, "GPUNB_MEMORY_CAP=2 gigs").run(func() {
		wantError(t, gpunb.ErrArgument, func() { mebibytes(1) }, `GPUNB_MEMORY_CAP is "2 gigs"`, "512MiB")
	})
}
