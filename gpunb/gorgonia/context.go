//go:build gorgonia && cgo

package gorgonia

import (
	"runtime"

	"gorgonia.org/cu"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/cuda"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/raw"
)

// Do runs f on a locked thread where the default device's context is current, which is what cu's functions need.
// f may call gpunb too, for that device. A goroutine that f starts needs a Do of its own.
//
// Do is one of gpunb's calls. It takes [gpunb.On], and waits for the GPU unless it is given a stream or runs inside
// [gpunb.Time]. It panics with a kernel's fault, or else with f's error, wrapped in a [*gpunb.Error].
func Do(f func() error, options ...gpunb.Option) {
	const op = "gorgonia.Do"
	if f == nil {
		refuse(op, "the function is nil")
	}
	defer holdThread()() // for the wait, which sets the context too
	raw.Run(op, options, func(c *device.Call) {
		context := contextOf(op, c.Device)
		c.Queue()
		if err := within(context, f); err != nil {
			c.Wait() // a fault explains more than the error that it caused
			c.Check(err)
		}
	})
}

// holdThread keeps the goroutine on its thread until release, which gives the thread back the context that it has now.
func holdThread() (release func()) {
	runtime.LockOSThread()
	previous, _ := cu.CurrentContext() // it fails only if the driver has not started
	return func() {
		_ = cu.SetCurrentContext(previous) // it fails only if that context is gone
		runtime.UnlockOSThread()
	}
}

func within(context cu.CUContext, f func() error) error {
	defer holdThread()()
	if err := cu.SetCurrentContext(context); err != nil {
		return err
	}
	return f()
}

// Context returns the context in which gpunb works on d. It is the GPU's primary context, the one that
// [cu.Device.RetainPrimaryCtx] returns, and lasts as long as the process. Do not reset or destroy it.
func Context(d *gpunb.Device) cu.CUContext {
	const op = "gorgonia.Context"
	return contextOf(op, raw.Core(op, d))
}

func contextOf(op string, d *device.Device) cu.CUContext {
	context, err := cardOf(op, "the device is", d).Context()
	check(op, err)
	return as[cu.CUContext](context)
}

func cardOf(op, whatIs string, d *device.Device) *cuda.Card {
	card, isGPU := d.Driver.(*cuda.Card)
	if !isGPU {
		refuse(op, "%s %s, and cu reaches only GPUs; choose one with Use or On, or see in Info why there is none",
			whatIs, d.Driver.Properties().Name)
	}
	return card
}

// gpuWith finds the GPU whose context made something. It tries the default device first, since asking claims a GPU.
func gpuWith(op string, context uintptr, what string) *gpunb.Device {
	for _, d := range append([]*gpunb.Device{gpunb.Default()}, gpunb.GPUs()...) {
		if card, isGPU := raw.Core(op, d).Driver.(*cuda.Card); isGPU {
			if ours, err := card.Context(); err == nil && ours == context {
				return d
			}
		}
	}
	refuse(op, "%s belongs to no context that gpunb uses; make it inside gorgonia.Do", what)
	return nil
}

func refuse(op, format string, args ...any) { check(op, fault.New(fault.ErrArgument, format, args...)) }

func check(op string, err error) {
	if err != nil {
		panic(fault.In(op, err))
	}
}
