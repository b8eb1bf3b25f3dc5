package gpunb

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/gpunb/gpunb/internal/cpu"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/gpu"
	"github.com/gpunb/gpunb/internal/host"
	"github.com/gpunb/gpunb/internal/primitive"
	"github.com/gpunb/gpunb/internal/units"
)

// Device is a GPU or the host's processor. Each has one *Device, so pointers can be compared.
type Device struct {
	core       *device.Device
	primitives primitive.Set
	ordinal    int // a GPU's N in cuda:N
}

// Properties describes a device. On cpu, the limits on launches are those of a T4.
type Properties struct {
	Name string
	// ComputeCapability is a GPU's generation, such as "9.0". It is "" on cpu.
	ComputeCapability string
	// Processors counts a GPU's multiprocessors, or the cores that Go uses.
	Processors  int
	MemoryBytes int
	L2Bytes     int
	// Bandwidth is the memory's rated speed in bytes a second, or 0 if that is unknown.
	Bandwidth float64

	MaxThreadsPerBlock     int
	MaxThreadsPerProcessor int
	// MaxSharedBytes limits a block's static and dynamic shared memory together.
	MaxSharedBytes    int
	MaxBlock, MaxGrid Dim
}

var (
	cpuDevice = sync.OnceValue(func() *Device {
		return &Device{core: device.New(cpu.New("cpu")), primitives: host.Primitives{}}
	})
	simDevice = sync.OnceValue(func() *Device {
		return &Device{core: device.New(cpu.New("sim")), primitives: gpu.Primitives{}}
	})
	chosen atomic.Pointer[Device]
)

// CPU returns the device that runs the primitives in parallel Go, and the user's kernels in the simulator.
func CPU() *Device { return cpuDevice() }

// GPUs returns the GPUs that gpunb can use. If there is none, [Info] says why.
func GPUs() []*Device {
	var usable []*Device
	cards, _ := machineCards()
	for _, card := range cards {
		if card.problem == nil {
			usable = append(usable, card.device)
		}
	}
	return usable
}

// Default returns the device for new arrays. Until [Use] is called, the environment variable GPUNB_DEVICE selects it:
// auto (the default: a GPU if one works, else cpu), cuda, cuda:N, cpu, or sim, which runs the primitives' CUDA in the
// simulator. It panics if that device is not there.
func Default() *Device {
	if d := chosen.Load(); d != nil {
		return d
	}
	s := environmentSelection()
	check("", s.err)
	return s.device
}

// Use makes d the default device. Existing arrays stay where they are.
func Use(d *Device) { chosen.Store(d.valid("Use")) }

// Sync waits for all work on all devices.
func Sync() { device.SyncAll("Sync", false) }

func (d *Device) valid(op string) *Device {
	if d == nil || d.core == nil {
		refuse(op, "the device is nil; take one from Default, CPU or GPUs")
	}
	return d
}

// Name returns a GPU's product name, "cpu" or "sim".
func (d *Device) Name() string { return d.valid("Name").core.Driver.Properties().Name }

// IsGPU reports whether d is a GPU.
func (d *Device) IsGPU() bool { return d.valid("IsGPU").core.IsGPU() }

// String describes d, as in "cuda:0 (Tesla T4)" or "cpu (native Go, 2 cores)".
func (d *Device) String() string {
	if d.IsGPU() {
		return fmt.Sprintf("cuda:%d (%s)", d.ordinal, d.Name())
	}
	how := "native Go"
	if d != CPU() {
		how = "simulated CUDA"
	}
	return fmt.Sprintf("%s (%s, %s)", d.Name(), how, units.Plural(d.Properties().Processors, "core"))
}

// Properties returns d's size and limits.
func (d *Device) Properties() Properties {
	p := d.valid("Properties").core.Driver.Properties()
	return Properties{
		Name:                   p.Name,
		ComputeCapability:      capability(p.Arch),
		Processors:             p.Processors,
		MemoryBytes:            p.MemoryBytes,
		L2Bytes:                p.L2Bytes,
		Bandwidth:              p.Bandwidth,
		MaxThreadsPerBlock:     p.MaxThreadsPerBlock,
		MaxThreadsPerProcessor: p.MaxThreadsPerProcessor,
		MaxSharedBytes:         p.MaxSharedPerBlock,
		MaxBlock:               Dim{p.MaxBlock[0], p.MaxBlock[1], p.MaxBlock[2]},
		MaxGrid:                Dim{p.MaxGrid[0], p.MaxGrid[1], p.MaxGrid[2]},
	}
}

func capability(arch int) string {
	if arch == 0 {
		return ""
	}
	return fmt.Sprintf("%d.%d", arch/10, arch%10)
}
