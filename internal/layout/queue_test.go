package layout

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/cpu"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/nvrtc"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/simulate"
	"github.com/gpunb/gpunb/kernels"
)

// countWork returns the simulator's counts for a conversion.
func countWork(l *Layout, direction Direction, n int) (total report.Counts) {
	device.New(cpu.New("sim")).Do("test", nil, func(c *device.Call) {
		launches, _ := l.launches(Job{Direction: direction, Structs: c.Scratch(n * l.Elem.Size), Columns: c.Scratch(l.Bytes(n))})
		for _, launch := range launches {
			k := c.Own(sourceFile, launch.instance)
			for _, p := range launch.params {
				if p.Memory.Ptr != 0 {
					c.Pointer(driver.Array{Memory: p.Memory})
				} else {
					c.Word(p.Word)
				}
			}
			inspection, err := simulate.Prepare(c.Describe(k.Function, launch.shape), nil, c.Download)
			c.Check(err)
			c.Check(inspection.Run())
			for _, line := range inspection.Lines {
				report.Add(&total, &line.Counts)
			}
		}
	})
	return total
}

type everySize struct {
	A, B uint8
	C    uint16
	D    float32
	E    complex64
	F    int64
}

func TestNoSectorOrPassIsWasted(t *testing.T) {
	t.Parallel()
	nvrtctest.Require(t)
	const n, sectorBytes, lanes = 4096, 32, 32
	for _, of := range []reflect.Type{
		reflect.TypeFor[point](), reflect.TypeFor[mixed](), reflect.TypeFor[[3]byte](), reflect.TypeFor[[4]float32](),
		reflect.TypeFor[[6]float64](), reflect.TypeFor[[32]float64](), reflect.TypeFor[everySize](),
	} {
		l, _ := Of(of)
		for _, direction := range []Direction{ToColumns, ToStructs} {
			work := countWork(l, direction, n)
			structs, columns := work.Loads, work.Stores
			if direction == ToStructs {
				structs, columns = columns, structs
			}
			if structs.Sectors*sectorBytes > n*l.Elem.Size || structs.Bytes < n*l.Packed ||
				columns.Sectors*sectorBytes != n*l.Packed || work.BankConflicts != 0 {
				t.Errorf("%v in direction %d: %+v", of, direction, work)
			}
			rows := n / l.run(Job{})
			if structs.Requests*lanes*packBytes > n*l.Elem.Size || columns.Requests*lanes != rows*len(l.Fields) {
				t.Errorf("%v in direction %d has narrow accesses: %+v", of, direction, work)
			}
		}
	}
}

func TestKernelsCompileForCards(t *testing.T) {
	t.Parallel()
	nvrtctest.Require(t)
	for _, name := range []string{"whole tiles", "bands"} {
		l, _ := Of(corners[name].of)
		for _, direction := range []Direction{ToColumns, ToStructs} {
			const n = 1<<32 + 5
			launches, _ := l.launches(Job{Direction: direction, Structs: driver.Memory{Size: n * l.Elem.Size}})
			for _, arch := range []int{75, 90} {
				cubin, symbol, err := compiler.Instance(sourceFile, kernels.Files, launches[0].instance, nvrtc.Target{Arch: arch, CUDA: 13000})
				if err != nil || !bytes.Contains(cubin, []byte(symbol)) {
					t.Errorf("%s for sm_%d: %v", launches[0].instance, arch, err)
				}
			}
		}
	}
}
