package gpu

import (
	"bytes"
	"debug/elf"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/cpu"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
	"github.com/gpunb/gpunb/internal/primitive"
)

var (
	t4   = driver.Properties{Arch: 75, CUDA: 13000, Processors: 40, L2Bytes: 4 << 20, MaxSharedPerBlock: 64 << 10}
	a100 = driver.Properties{Arch: 80, CUDA: 13000, Processors: 108, L2Bytes: 40 << 20, MaxSharedPerBlock: 163 << 10}
	l4   = driver.Properties{Arch: 89, CUDA: 13000, Processors: 58, L2Bytes: 48 << 20, MaxSharedPerBlock: 99 << 10}
	h100 = driver.Properties{Arch: 90, CUDA: 13000, Processors: 132, L2Bytes: 50 << 20, MaxSharedPerBlock: 227 << 10}
)

// paperCard accepts work for a card that is not there, and checks each launch against that card's limits.
type paperCard struct {
	*cpu.Driver
	t            testing.TB
	properties   driver.Properties
	staticShared []int // by module
	launches     int
	others       int // clearings and downloads
}

func (p *paperCard) Properties() *driver.Properties { return &p.properties }

func (p *paperCard) Alloc(size int) (driver.Memory, error) {
	return driver.Memory{Ptr: 1 << 40, Size: size}, nil
}

func (p *paperCard) Free(driver.Memory) error { return nil }

func (p *paperCard) Zero(driver.Memory, driver.Stream) error {
	p.others++
	return nil
}

// Download gives zeros, since the card has no memory.
func (p *paperCard) Download(dst []byte, _ driver.Memory, _ driver.Stream) error {
	p.others++
	clear(dst)
	return nil
}

func (p *paperCard) Load(code *driver.Code) (driver.Module, error) {
	// NVRTC 12 puts its own version where package elf expects ELF's.
	const versionOffset = 20
	cubin := bytes.Clone(code.Cubin)
	cubin[versionOffset] = byte(elf.EV_CURRENT)
	file, err := elf.NewFile(bytes.NewReader(cubin))
	if err != nil {
		return 0, err
	}
	shared := 0
	for _, section := range file.Sections {
		if strings.HasPrefix(section.Name, ".nv.shared.") {
			shared += int(section.Size)
		}
	}
	p.staticShared = append(p.staticShared, shared)
	return driver.Module(len(p.staticShared)), nil
}

func (p *paperCard) Function(m driver.Module, _ string) (driver.Function, error) {
	return driver.Function(m), nil
}

func (p *paperCard) Launch(l *driver.Launch) error {
	p.launches++
	if shared := p.staticShared[l.Function-1] + l.SharedBytes; shared > p.properties.MaxSharedPerBlock {
		p.t.Errorf("a launch needs %d bytes of shared memory", shared)
	}
	if l.Grid[0] < 1 || l.Grid[0] >= 1<<31 || l.Block[0] > 1024 {
		p.t.Errorf("a launch has %d blocks of %d", l.Grid[0], l.Block[0])
	}
	return nil
}

func arrayOf[T any](t testing.TB, n int) primitive.Array {
	t.Helper()
	elem, err := element.Of(reflect.TypeFor[T]())
	if err != nil {
		t.Fatal(err)
	}
	return primitive.Array{Memory: driver.Memory{Ptr: 1 << 20, Size: n * elem.Size}, Type: elem}
}

// compileAndFit checks what can be known without a GPU: the kernels that work launches compile for the oldest and
// the tuned card, and fit it.
func compileAndFit(t *testing.T, work func(set Primitives, c *device.Call)) {
	t.Parallel()
	nvrtctest.Require(t)
	for _, card := range []driver.Properties{t4, h100} {
		t.Run(fmt.Sprint("sm_", card.Arch), func(t *testing.T) {
			paper := &paperCard{Driver: cpu.New("cpu"), t: t, properties: card}
			device.New(paper).Do("test", nil, func(c *device.Call) { work(Primitives{}, c) })
			if paper.launches == 0 {
				t.Error("nothing was launched")
			}
		})
	}
}

const manyElements = 1 << 26

func everyWidth(t *testing.T) []primitive.Array {
	const n = manyElements
	return []primitive.Array{arrayOf[int8](t, n), arrayOf[uint16](t, n), arrayOf[float32](t, n), arrayOf[float64](t, n)}
}
