package bench

import (
	"runtime/debug"
	"strings"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/hook"
)

// machine is the clocks and devices that a sweep measures with. Tests make one up.
type machine interface {
	now() time.Time
	// time is gpunb.Time.
	time(f func()) reading
	// hold, inside time, keeps a GPU from starting on later work for a while, which its clock leaves out.
	hold(gpu *gpunb.Device, wait time.Duration)
	launchEmpty(gpu *gpunb.Device)
	flush(d *gpunb.Device)
	peak(d *gpunb.Device) Peak
}

// reading is a Timing with what a sweep needs to know of its device.
type reading struct {
	gpunb.Timing
	on  Device
	gpu bool
	// stalled says that the host did more than queue work: it waited, copied, compiled or got new memory.
	stalled bool
}

// thisMachine is the real one, for one sweep.
type thisMachine struct {
	flushers map[*gpunb.Device]*gpunb.Array[uint32]
}

func (*thisMachine) now() time.Time { return time.Now() }

func (*thisMachine) time(f func()) reading {
	var stalls int64
	took := gpunb.Time(func() {
		before := device.Stalls()
		f()
		stalls = device.Stalls() - before
	})
	p := took.On.Properties()
	return reading{took, Device{Name: p.Name, Processors: p.Processors, L2Bytes: p.L2Bytes}, took.On.IsGPU(), stalls > 0}
}

const measuringKernels = "measure.cu"

// callOn runs body as one of gpunb's calls.
func callOn(d *gpunb.Device, body func(*device.Call)) {
	hook.Arrays.Run("Sweep.Run", []gpunb.Option{gpunb.On(d)}, nil, func(w hook.Work) { body(w.Call) })
}

func (*thisMachine) hold(gpu *gpunb.Device, wait time.Duration) {
	callOn(gpu, func(c *device.Call) {
		k := c.Own(measuringKernels, "holdQueue")
		c.Word(uint64(wait))
		// Going to the driver leaves the clock to start with the next launch.
		c.Check(c.Device.Driver.Launch(c.Describe(k.Function, device.Blocks(1, 1))))
	})
}

func (*thisMachine) launchEmpty(gpu *gpunb.Device) {
	callOn(gpu, func(c *device.Call) { c.Launch(c.Own(measuringKernels, "doNothing"), device.Blocks(1, 1)) })
}

// flush reads other data. Writing would leave the cache full of lines that the next kernel pays to write back.
func (m *thisMachine) flush(d *gpunb.Device) {
	if m.flushers[d] == nil {
		bytes := 64 << 20 // on cpu, more than most processors' last cache
		if d.IsGPU() {
			bytes = max(4*d.Properties().L2Bytes, 16<<20) // a cache does not evict in strict order
		}
		if m.flushers == nil {
			m.flushers = map[*gpunb.Device]*gpunb.Array[uint32]{}
		}
		m.flushers[d] = gpunb.Full[uint32](bytes/4, 1, gpunb.On(d))
	}
	gpunb.Reduce(m.flushers[d], gpunb.Max)
}

func (*thisMachine) peak(d *gpunb.Device) Peak { return PeakOf(d) }

func currentVersions() Versions {
	v := Versions{Gpunb: "devel"}
	_ = gpunb.Try(func() { // plain Go can be timed even if the default device is missing
		info := gpunb.Info()
		v.Go, v.Driver, v.NVRTC = info.Go, info.Driver, info.NVRTC
	})
	if build, ok := debug.ReadBuildInfo(); ok {
		v.Go = build.GoVersion
		for _, module := range append(build.Deps, &build.Main) {
			// A module that is replaced by a folder, as in a notebook, has only a placeholder for a version.
			if module.Path == "github.com/gpunb/gpunb" && module.Replace == nil && strings.HasPrefix(module.Version, "v") {
				v.Gpunb = module.Version
			}
		}
	}
	return v
}
