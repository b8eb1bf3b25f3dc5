// Package nvrtc finds NVIDIA's run-time CUDA compiler and calls it, without cgo.
package nvrtc

import (
	"cmp"
	"fmt"
)

// Version is a release of CUDA.
type Version struct{ Major, Minor int }

// String returns the version as in "12.4".
func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

func (v Version) compare(other Version) int {
	return cmp.Or(cmp.Compare(v.Major, other.Major), cmp.Compare(v.Minor, other.Minor))
}

// Target is what to compile for. The zero Target is a machine with no GPU.
type Target struct {
	Arch int // the card's compute capability, 90 for sm_90
	CUDA int // the newest CUDA that the driver runs, 13000 for 13.0
}

// SM returns the architecture to compile for: the card's, or with no GPU the one that the simulator reads.
func (t Target) SM() int { return cmp.Or(t.Arch, 75) }

// Driver returns the newest CUDA that the driver runs.
func (t Target) Driver() Version { return Version{t.CUDA / 1000, t.CUDA % 1000 / 10} }

var (
	oldestSupported = Version{12, 0}
	firstWithCache  = Version{12, 9}
	// Later releases may add or drop cards, so they are asked about any card that the tables below lack.
	newestTabulated = Version{13, 0}

	firstToKnow = map[int]Version{
		50: {12, 0}, 52: {12, 0}, 53: {12, 0}, 60: {12, 0}, 61: {12, 0}, 62: {12, 0}, 70: {12, 0}, 72: {12, 0},
		75: {12, 0}, 80: {12, 0}, 86: {12, 0}, 87: {12, 0}, 89: {12, 0}, 90: {12, 0},
		100: {12, 8}, 101: {12, 8}, 120: {12, 8}, 103: {12, 9}, 121: {12, 9}, 88: {13, 0}, 110: {13, 0},
	}
)

func droppedIn13(arch int) bool { return arch < 75 || arch == 101 }

// objection says why l cannot serve t and what would, or returns "" if it can.
func (l *Library) objection(t Target) string {
	v, driver, arch := l.Version, t.Driver(), t.SM()
	first, tabulated := firstToKnow[arch]
	switch {
	case t.CUDA != 0 && driver.Major < oldestSupported.Major:
		return fmt.Sprintf("NVRTC %s cannot serve a driver for CUDA %s: update the driver to one for CUDA %s or later",
			v, driver, oldestSupported)
	case v.compare(oldestSupported) < 0:
		return fmt.Sprintf("NVRTC %s is too old: %s", v, remedy(oldestSupported.String()+" or later"))
	case t.CUDA != 0 && v.Major > driver.Major:
		return fmt.Sprintf("NVRTC %s is too new for the driver, which runs CUDA %s: update the driver, or %s",
			v, driver, remedy(fmt.Sprintf("%d.x", driver.Major)))
	case arch < 50:
		return fmt.Sprintf("NVRTC %s cannot compile for a card as old as sm_%d: set GPUNB_DEVICE=cpu", v, arch)
	case v.Major >= 13 && droppedIn13(arch):
		return fmt.Sprintf("NVRTC %s has dropped this card (sm_%d): %s", v, arch, remedy("12.x"))
	case tabulated && v.compare(first) < 0:
		return fmt.Sprintf("NVRTC %s is older than this card (sm_%d): %s", v, arch, remedy(first.String()+" or later"))
	case !tabulated && (v.compare(newestTabulated) <= 0 || !l.knows(arch)):
		return fmt.Sprintf("NVRTC %s is older than this card (sm_%d): %s", v, arch, remedy(driver.String()+" or later"))
	}
	return ""
}

func remedy(wanted string) string {
	return "run `gpunb install`, or set GPUNB_NVRTC to NVRTC " + wanted
}
