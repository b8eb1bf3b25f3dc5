package gpunb

import (
	"cmp"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/gpunb/gpunb/internal/cuda"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/gpu"
	"github.com/gpunb/gpunb/internal/nvrtc"
	"github.com/gpunb/gpunb/internal/units"
)

// card is one of the machine's GPUs, usable or not.
type card struct {
	device  *Device
	problem error // why gpunb cannot use it
	open    func() error
}

var machineCards = sync.OnceValues(func() ([]card, error) {
	found, err := cuda.Cards()
	cards := make([]card, len(found))
	for ordinal, driver := range found {
		d := &Device{core: device.New(driver), primitives: gpu.Primitives{}, ordinal: ordinal}
		cards[ordinal] = card{device: d, problem: problemWith(d), open: driver.Open}
	}
	return cards, err
})

func problemWith(d *Device) error {
	target := d.core.Target()
	if target.Arch < gpu.MinArch {
		return fault.New(ErrUnavailable, "%v has compute capability %s, and gpunb needs %s or later",
			d, capability(target.Arch), capability(gpu.MinArch))
	}
	if _, err := nvrtc.Find(target); err != nil {
		return fault.New(ErrUnavailable, "there is no compiler for %v: %s", d, fault.In("", err).Message)
	}
	return nil
}

// selection is the outcome of a GPUNB_DEVICE setting.
type selection struct {
	device *Device
	noGPU  error // why device is not a GPU
	err    error // why there is no device at all
}

var environmentSelection = sync.OnceValue(func() selection {
	return selectDevice(os.Getenv("GPUNB_DEVICE"), machineCards)
})

func selectDevice(setting string, listCards func() ([]card, error)) selection {
	name := strings.ToLower(strings.TrimSpace(setting))
	number, numbered := strings.CutPrefix(name, "cuda:")
	ordinal, err := strconv.Atoi(number)
	automatic := name == "" || name == "auto"
	switch {
	case name == "cpu":
		return selection{device: CPU(), noGPU: fault.New(ErrUnavailable, "GPUNB_DEVICE is cpu")}
	case name == "sim":
		if _, err := nvrtc.Find(nvrtc.Target{}); err != nil {
			return selection{err: fault.New(ErrUnavailable, "GPUNB_DEVICE is sim (cpu needs no compiler), but %s", fault.In("", err).Message)}
		}
		return selection{device: simDevice(), noGPU: fault.New(ErrUnavailable, "GPUNB_DEVICE is sim")}
	case !automatic && name != "cuda" && (!numbered || err != nil || ordinal < 0):
		return selection{err: fault.New(ErrArgument, "GPUNB_DEVICE is %q; set it to auto, cuda, cuda:N, cpu or sim", setting)}
	}

	cards, problem := listCards()
	if numbered && problem == nil {
		if ordinal >= len(cards) {
			cards, problem = nil, fault.New(ErrUnavailable, "the machine has %s, counted from 0", units.Plural(len(cards), "GPU"))
		} else {
			cards = cards[ordinal : ordinal+1]
		}
	}
	for _, card := range cards {
		err := card.problem
		if err == nil {
			err = card.open()
		}
		if err == nil {
			return selection{device: card.device}
		}
		problem = cmp.Or(problem, err)
	}
	if automatic {
		return selection{device: CPU(), noGPU: problem}
	}
	return selection{err: fault.New(ErrUnavailable, "GPUNB_DEVICE is %s (auto would fall back to cpu), but %s",
		name, fault.In("", problem).Message)}
}
