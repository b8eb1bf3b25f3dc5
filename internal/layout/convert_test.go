package layout

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/cpu"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

var exactBlocks = flag.Bool("exact-blocks", false, "turn the memory pool off, for compute-sanitizer")

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "20", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	if flag.Parse(); *exactBlocks {
		hook.Arrays.Run("test", nil, nil, func(w hook.Work) { w.Device.Pool.Exact = true })
	}
	os.Exit(m.Run())
}

type point struct{ X, Y, Z float64 }

type mixed struct {
	Alive bool
	Mass  float32
	ID    int64
}

// trial is a conversion of n elements among others, with the structs skew bytes past an aligned address.
type trial struct {
	of                     reflect.Type
	before, n, after, skew int
}

// converter runs a job on copies of whole buffers. The job's structs are the given bytes of theirs.
type converter func(l *Layout, job Job, structs []byte, lo, hi int, columns []byte)

func natively(l *Layout, job Job, structs []byte, lo, hi int, columns []byte) {
	job.Structs, job.Columns = Host(structs[lo:hi]), Host(columns)
	l.Native(job)
}

func queued(do func(body func(*device.Call))) converter {
	return func(l *Layout, job Job, structs []byte, lo, hi int, columns []byte) {
		do(func(c *device.Call) {
			all := c.Scratch(len(structs))
			job.Structs, job.Columns = all.Slice(lo, hi-lo), c.Scratch(len(columns))
			c.Upload(all, structs)
			c.Upload(job.Columns, columns)
			l.Queue(c, job)
			c.Download(structs, all)
			c.Download(columns, job.Columns)
		})
	}
}

// asCUDA runs on a GPU if one is selected, and otherwise in the simulator, where any finding is an error.
var asCUDA = queued(func(body func(*device.Call)) {
	hook.Arrays.Run("test", nil, nil, func(w hook.Work) { body(w.Call) })
})

func noise(size int, seed byte) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

// leaves returns the memory of each number in v, which it finds by their addresses and not by a Layout.
func leaves(v reflect.Value) (all [][]byte) {
	switch v.Kind() {
	case reflect.Array:
		for i := range v.Len() {
			all = append(all, leaves(v.Index(i))...)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.Name != "_" {
				all = append(all, leaves(value)...)
			}
		}
	default:
		all = append(all, unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size()))
	}
	return all
}

// check holds both directions to reflection, over every byte of both buffers.
func (tr trial) check(t rapid.TB, convert converter) {
	t.Helper()
	l, err := Of(tr.of)
	if err != nil {
		t.Fatal(err)
	}
	const margin = 32
	size, total := l.Elem.Size, tr.before+tr.n+tr.after
	lo, hi := margin+tr.skew, margin+tr.skew+tr.n*size
	value := reflect.New(tr.of)
	whole, fields := unsafe.Slice((*byte)(value.UnsafePointer()), size), leaves(value.Elem())
	for _, direction := range []Direction{ToColumns, ToStructs} {
		structs, columns := noise(hi+margin, 1), noise(l.Bytes(total), 2)
		wantStructs, wantColumns := slices.Clone(structs), slices.Clone(columns)
		for i := range tr.n {
			if clear(whole); direction == ToColumns {
				copy(whole, structs[lo+i*size:])
			}
			for f, field := range fields {
				if column := wantColumns[l.Offset(f, total)+(tr.before+i)*len(field):]; direction == ToColumns {
					copy(column, field)
				} else {
					copy(field, column)
				}
			}
			copy(wantStructs[lo+i*size:], whole)
		}
		convert(l, Job{Direction: direction, Before: tr.before, After: tr.after}, structs, lo, hi, columns)
		if !bytes.Equal(structs, wantStructs) || !bytes.Equal(columns, wantColumns) {
			t.Fatalf("%+v in direction %d: the structs are right: %t, the columns: %t",
				tr, direction, bytes.Equal(structs, wantStructs), bytes.Equal(columns, wantColumns))
		}
	}
}

var scalars = []reflect.Type{
	reflect.TypeFor[bool](), reflect.TypeFor[int8](), reflect.TypeFor[uint16](), reflect.TypeFor[float32](),
	reflect.TypeFor[int](), reflect.TypeFor[float64](), reflect.TypeFor[complex64](), reflect.TypeFor[complex128](),
}

func drawType(t *rapid.T, depth int) reflect.Type {
	switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
	case depth == 0 || kind < 2:
		return rapid.SampledFrom(scalars).Draw(t, "scalar")
	case kind == 2:
		return reflect.ArrayOf(rapid.IntRange(0, 5).Draw(t, "length"), drawType(t, depth-1))
	default:
		return drawStruct(t, depth-1)
	}
}

func drawStruct(t *rapid.T, depth int) reflect.Type {
	fields := make([]reflect.StructField, rapid.IntRange(1, 5).Draw(t, "fields"))
	named := rapid.IntRange(0, len(fields)-1).Draw(t, "sure to have a column")
	for i := range fields {
		fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: drawType(t, depth)}
		switch {
		case i == named && countColumns(fields[i].Type) == 0:
			fields[i].Type = scalars[0]
		case i != named && rapid.IntRange(0, 5).Draw(t, "blank") == 5:
			fields[i].Name, fields[i].PkgPath = "_", "layout"
		}
	}
	return reflect.StructOf(fields)
}

func drawTrial(t *rapid.T) trial {
	tr := trial{of: drawStruct(t, 2)}
	tr.n = max(0, tileRows*rapid.SampledFrom([]int{1, 2, 4, 0}).Draw(t, "tiles")+rapid.IntRange(-17, 17).Draw(t, "more"))
	tr.before, tr.after = rapid.IntRange(0, 40).Draw(t, "before"), rapid.IntRange(0, 300).Draw(t, "after")
	tr.skew = tr.of.Align() * rapid.IntRange(0, 4).Draw(t, "skew")
	return tr
}

func TestRandomTypesNatively(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			drawTrial(t).check(t, natively)
		}
	})
}

func TestRandomTypesAsCUDA(t *testing.T) {
	t.Parallel()
	nvrtctest.Require(t)
	rapid.Check(t, func(t *rapid.T) { drawTrial(t).check(t, asCUDA) })
}

// corners has a trial for each way through the code.
var corners = map[string]trial{
	"plain":                {of: reflect.TypeFor[float32](), before: 3, n: 70, after: 2},
	"empty":                {of: reflect.TypeFor[point](), before: 2, after: 2},
	"less than a row":      {of: reflect.TypeFor[point](), n: 1},
	"whole tiles":          {of: reflect.TypeFor[point](), n: 1024},
	"one left over":        {of: reflect.TypeFor[point](), n: 1025},
	"unaligned structs":    {of: reflect.TypeFor[point](), n: 515, skew: 8},
	"unaligned columns":    {of: reflect.TypeFor[point](), before: 1, n: 515, after: 1},
	"padding":              {of: reflect.TypeFor[mixed](), n: 777},
	"odd size":             {of: reflect.TypeFor[[3]byte](), n: 4096 + 31},
	"odd size and address": {of: reflect.TypeFor[[7]byte](), n: 1027, skew: 1},
	"bands":                {of: reflect.TypeFor[[70]float32](), before: 5, n: 260},
	"bands of bytes": {of: reflect.TypeFor[struct {
		_ [125]byte
		A [6]byte
	}](), n: 33},
	"one padded column": {of: reflect.TypeFor[struct {
		_ [3]byte
		A uint16
	}](), n: 100},
	"a field across bands": {of: reflect.TypeFor[struct {
		A float64
		B [9]complex128
	}](), n: 40},
	"blank bands": {of: reflect.TypeFor[struct {
		_ [248]byte
		A complex128
		_ [100_000]byte
		B int16
		_ [300]byte
	}](), n: 3},
}

func TestCornersNatively(t *testing.T) {
	for _, tr := range corners {
		tr.check(t, natively)
	}
	trial{of: reflect.TypeFor[mixed](), before: 7, n: 3*grainBytes/16 + 5, after: 1}.check(t, natively)
	trial{of: reflect.TypeFor[uint64](), before: 7, n: 3*grainBytes/8 + 5, after: 1}.check(t, natively)
}

func TestCornersAsCUDA(t *testing.T) {
	t.Parallel()
	nvrtctest.Require(t)
	for name, tr := range corners {
		t.Run(name, func(t *testing.T) { tr.check(t, asCUDA) })
	}
	trial{of: reflect.TypeFor[[maxColumns]float64](), n: 3}.check(t, asCUDA)
}

// Optimizing can hide a race or a read of unwritten memory.
func TestKernelsAsWritten(t *testing.T) {
	t.Parallel()
	nvrtctest.Require(t)
	sim := device.New(cpu.New("sim"))
	sim.UnoptimizedKernels = true
	for _, name := range []string{"one left over", "padding", "a field across bands"} {
		corners[name].check(t, queued(func(body func(*device.Call)) { sim.Do("test", nil, body) }))
	}
}

func TestHugeRoundTrip(t *testing.T) {
	if d := gpunb.Default(); !d.IsGPU() || d.Properties().MemoryBytes < 60<<30 {
		t.Skip("this needs a GPU with 60 GiB")
	}
	const n = 1<<32 + 5
	l, _ := Of(reflect.TypeFor[[2]byte]())
	in, out, columns := gpunb.Random[uint16](n, 1), gpunb.Zeros[uint16](n), gpunb.Zeros[byte](l.Bytes(n))
	defer in.Free()
	defer out.Free()
	defer columns.Free()
	hook.Arrays.Run("test", nil, []hook.Operand{{Array: in}, {Array: columns}, {Array: out}}, func(w hook.Work) {
		l.Queue(w.Call, Job{Direction: ToColumns, Structs: w.Memory[0], Columns: w.Memory[1]})
		l.Queue(w.Call, Job{Direction: ToStructs, Structs: w.Memory[2], Columns: w.Memory[1]})
	})
	low := gpunb.Convert[byte](in)
	defer low.Free()
	for _, err := range []error{gpunb.Compare(out, in).Err(), gpunb.Compare(columns.Slice(0, n), low).Err()} {
		if err != nil {
			t.Error(err)
		}
	}
}
