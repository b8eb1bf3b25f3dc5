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

func TestSortTilesFitEveryCard(t *testing.T) {
	for _, card := range []driver.Properties{t4, a100, l4, h100} {
		for _, keyBytes := range []int{1, 2, 4, 8} {
			for _, valueBytes := range []int{0, 1, 2, 4, 8} {
				for _, n := range []int{1, 1 << 24, 1<<30 - 1, 1 << 33} {
					tile := chooseTile(&card, n, keyBytes, valueBytes)
					padded := ceilDiv(n, max(tile.size(), 1)) * tile.size()
					if tile.rows < 4 || tile.sharedBytes() > card.MaxSharedPerBlock || tile.countBytes == 4 && padded >= 1<<30 {
						t.Errorf("sm_%d, n = %d: tile %+v with %d shared bytes", card.Arch, n, tile, tile.sharedBytes())
					}
				}
			}
		}
	}
}

// paperCard accepts work for a card that is not there, and checks each launch against that card's limits.
type paperCard struct {
	*cpu.Driver
	t            *testing.T
	properties   driver.Properties
	staticShared []int // by module
	launches     int
}

func (p *paperCard) Properties() *driver.Properties { return &p.properties }

func (p *paperCard) Alloc(size int) (driver.Memory, error) {
	return driver.Memory{Ptr: 1 << 40, Size: size}, nil
}

func (p *paperCard) Free(driver.Memory) error { return nil }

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

func arrayOf[T any](t *testing.T, n int) primitive.Array {
	t.Helper()
	elem, err := element.Of(reflect.TypeFor[T]())
	if err != nil {
		t.Fatal(err)
	}
	return primitive.Array{Memory: driver.Memory{Ptr: 1 << 20, Size: n * elem.Size}, Type: elem}
}

// Without a GPU this is what can be known: every kernel compiles for the oldest and the tuned card, and fits it.
func TestKernelsCompileAndFit(t *testing.T) {
	for _, card := range []driver.Properties{t4, h100} {
		t.Run(fmt.Sprint("sm_", card.Arch), func(t *testing.T) {
			t.Parallel()
			nvrtctest.Require(t)
			paper := &paperCard{Driver: cpu.New("cpu"), t: t, properties: card}
			const n = 1 << 26
			bytes, shorts, ints := arrayOf[int8](t, n), arrayOf[uint16](t, n), arrayOf[uint32](t, n)
			floats, doubles := arrayOf[float32](t, n), arrayOf[float64](t, n)
			few, many := arrayOf[float64](t, 100), arrayOf[int8](t, 1<<32+5)
			var set Primitives
			device.New(paper).Do("test", nil, func(c *device.Call) {
				set.Gather(c, primitive.Gather{Out: ints, In: ints, Order: doubles})
				for i, a := range []primitive.Array{bytes, shorts, floats, doubles} {
					set.Add(c, primitive.Add{Out: a, A: a, B: a})
					set.Iota(c, a)
					set.Random(c, primitive.Random{Out: a})
					set.Scan(c, primitive.Scan{Out: a, In: a, Operator: primitive.Sum + primitive.Operator(i), Backward: i%2 == 0})
					set.Split(c, primitive.Split{Out: a, In: a, Flags: a})
				}
				for _, pair := range [][2]primitive.Array{{ints}, {ints, ints}, {floats, doubles}, {doubles}, {few, few}, {many}} {
					keys, values := pair[0], pair[1]
					set.Sort(c, primitive.Sort{KeysOut: keys, KeysIn: keys, ValuesOut: values, ValuesIn: values, HighBit: 8 * keys.Type.Size})
				}
			})
			if paper.launches == 0 {
				t.Error("nothing was launched")
			}
		})
	}
}
