package task

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/schedule"
)

// Codelet is the code of a task, in a version for the CPU, one for the GPU, or both. Both must give the same result.
type Codelet struct {
	// Name is for errors and pictures. Run times are remembered by name, code, Shape and bytes of data, so give a codelet two names
	// if a plain argument makes it much slower.
	Name string

	// CPU is a Go function with a parameter for each of a task's arguments: a []T for a handle, which it must not keep.
	// It returns nothing, or an error.
	//
	//	func(ps []Point, rate float64)
	CPU any

	// GPU is a [*gpunb.Kernel] or a Go function. A nil kernel counts as no version.
	//
	// A kernel has a parameter for each column of a handle, in the order of [LayoutOf], and one for each plain argument. A kernel
	// in CUDA C also takes the length of the first handle, right after the last handle's columns.
	//
	//	__global__ void grow(double *x, double *y, double *z, int n, double rate)
	//	func(t jit.Thread, x, y, z []float64, rate float64)
	//
	// A function takes a stream, and then a [*Columns] for each handle, which it must not keep or free. It should queue its
	// work with [gpunb.On] of that stream, and need not wait. It returns nothing, or an error.
	//
	//	func(s *gpunb.Stream, ps *task.Columns[Point], rate float64)
	GPU any

	// Shape, unless it is nil, gives a kernel's launch for the length of the first handle, or for 0 if there is none.
	// Its Stream is ignored. The default is a thread for each element and maybe some to spare, in one or more blocks of up to 256.
	Shape func(n int) gpunb.Config
}

func (c *Codelet) label() string { return strconv.Quote(c.name()) }

func (c *Codelet) name() string {
	if c.Name != "" {
		return c.Name
	}
	if kernel, ok := c.GPU.(*gpunb.Kernel); ok && kernel != nil {
		return kernel.Name()
	}
	return "unnamed"
}

// versions returns the sides that c has code for.
func (c *Codelet) versions(op string) (sides schedule.Side) {
	if cpu := reflect.ValueOf(c.CPU); cpu.IsValid() {
		if cpu.Kind() != reflect.Func {
			refuse(op, "the CPU version of codelet %s is a %v; it must be a Go function", c.label(), cpu.Type())
		}
		if !cpu.IsNil() {
			sides |= schedule.CPU
		}
	}
	if gpu := reflect.ValueOf(c.GPU); gpu.IsValid() {
		if _, isKernel := c.GPU.(*gpunb.Kernel); !isKernel && gpu.Kind() != reflect.Func {
			refuse(op, "the GPU version of codelet %s is a %v; it must be a *gpunb.Kernel or a Go function", c.label(), gpu.Type())
		}
		if !gpu.IsNil() {
			sides |= schedule.GPU
		}
	}
	if sides == 0 {
		refuse(op, "codelet %s has no code; set its CPU, its GPU or both", c.label())
	}
	return sides
}

// codeletKey tells codelets apart by their code. Closures of one function literal are the same code.
type codeletKey struct {
	name            string
	cpu, gpu, shape uintptr
	kernel          *gpunb.Kernel
}

// learned returns what the scheduler knows of c.
func (s *Scheduler) learned(c *Codelet, versions schedule.Side) *schedule.Codelet {
	key := codeletKey{name: c.Name, cpu: codeAddress(c.CPU), gpu: codeAddress(c.GPU), shape: codeAddress(c.Shape)}
	key.kernel, _ = c.GPU.(*gpunb.Kernel)
	s.mu.Lock()
	defer s.mu.Unlock()
	known := s.codelets[key]
	// A model takes several KiB, which a program that gives each task a name of its own could not afford.
	const mostNames = 1000
	if known == nil && len(s.codelets) >= mostNames {
		key.name = ""
		known = s.codelets[key]
	}
	if known == nil {
		known = new(schedule.Codelet)
		prefix := "task " + key.name + " "
		if versions&schedule.CPU != 0 {
			known.Times[schedule.CPU] = s.times.Model(prefix + fingerprint(c.CPU) + " in Go")
		}
		if versions&schedule.GPU != 0 {
			known.Times[schedule.GPU] = s.times.Model(prefix + c.gpuFingerprint() + " on " + s.config.Device.Name())
		}
		s.codelets[key] = known
	}
	return known
}

func (c *Codelet) gpuFingerprint() string {
	if c.Shape == nil {
		return fingerprint(c.GPU)
	}
	return fingerprint(c.GPU) + " shaped by " + fingerprint(c.Shape)
}

func codeAddress(code any) uintptr {
	if v := reflect.ValueOf(code); v.Kind() == reflect.Func {
		return v.Pointer()
	}
	return 0
}

// fingerprint changes when a kernel or a function is edited, so that its old run times are left behind.
func fingerprint(code any) string {
	if kernel, ok := code.(*gpunb.Kernel); ok {
		return digest(kernel.Name() + kernel.PTX())
	}
	address := codeAddress(code)
	known, ok := fingerprints.Load(address)
	if !ok {
		known, _ = fingerprints.LoadOrStore(address, digest(sourceOf(runtime.FuncForPC(address))))
	}
	return known.(string)
}

var fingerprints sync.Map // of functions, by their addresses

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

// sourceOf returns a function's lines, up to the one where its braces close, or its name if the file is gone.
// The name would be a poor key in a notebook, where each cell's first function literal has the same.
func sourceOf(f *runtime.Func) string {
	file, first := f.FileLine(f.Entry())
	source, _ := os.ReadFile(file)
	var text strings.Builder
	number, depth := 0, 0
	for line := range strings.Lines(string(source)) {
		if number++; number < first {
			continue
		}
		text.WriteString(strings.TrimSpace(line))
		if depth += strings.Count(line, "{") - strings.Count(line, "}"); depth <= 0 && strings.Contains(line, "}") {
			return text.String()
		}
	}
	return f.Name()
}
