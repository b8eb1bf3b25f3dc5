package gpunb

import (
	"cmp"
	"runtime"

	"github.com/gpunb/gpunb/internal/cuda"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/nvrtc"
)

// Environment is the device and the software that gpunb runs on. [Show] draws it as a card.
type Environment struct {
	// Device is the default device.
	Device *Device
	// Driver is the newest CUDA that the GPU's driver runs, such as "13.0". It is "" on cpu.
	Driver string
	// NVRTC is the version of the CUDA compiler, or "" if there is none.
	NVRTC string
	// Go is the version of Go.
	Go string
	// NoGPU says why Device is not a GPU, and NoNVRTC why [Compile] would fail. Each is nil if nothing is missing.
	NoGPU, NoNVRTC error

	binding string // the package that calls to the GPU's driver go through, if any
}

// Info describes the default device and the toolchain.
func Info() Environment {
	e := Environment{Device: Default(), Go: runtime.Version()}
	target := e.Device.core.Target()
	if e.Device.IsGPU() {
		e.Driver = target.Driver().String()
		e.binding = cuda.Binding
	} else {
		e.NoGPU = cmp.Or(environmentSelection().noGPU, error(fault.New(ErrUnavailable, "Use chose the cpu")))
	}
	if library, err := nvrtc.Find(target); err != nil {
		e.NoNVRTC = err
	} else {
		e.NVRTC = library.Version.String()
	}
	return e
}
