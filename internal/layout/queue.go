package layout

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
)

const (
	sourceFile = "columns.cu"

	tileRows  = 256 // kTileRows there
	rowBytes  = 128 // the most that a thread holds in registers
	rowWords  = 32  // a word takes a register, however narrow it is
	packBytes = 16  // the widest access
)

// band is the bytes of each struct that one launch converts, with the fields in them.
type band struct {
	start, end int
	fields     []Field
}

// bands cuts the struct into pieces that fit a row. It leaves out those that are all padding.
func (l *Layout) bands() (bands []band) {
	for rest, covered := l.Fields, 0; len(rest) > 0; {
		b := band{start: max(covered, rest[0].Offset/rowBytes*rowBytes)}
		b.end = min(b.start+rowBytes, l.Elem.Size)
		if rest[0].end() > b.end { // the field lies across the end
			b.start, b.end = rest[0].Offset, min(rest[0].Offset+rowBytes, l.Elem.Size)
		}
		count := 0
		for count < len(rest) && rest[count].end() <= b.end {
			count++
		}
		if b.fields, rest = rest[:count], rest[count:]; len(rest) > 0 {
			b.end = min(b.end, rest[0].Offset)
		}
		bands, covered = append(bands, b), b.end
	}
	return bands
}

// run returns how many structs make a row: enough for the widest access to the widest column, if its alignment allows.
// It is 1 for a struct of several bands.
func (l *Layout) run(job Job) int {
	run := commonPower(packBytes/l.widest, job.Before)
	longest := min(rowBytes, rowWords*commonPower(packBytes, int(job.Structs.Ptr)))
	for run > 1 && run*l.Elem.Size > longest {
		run /= 2
	}
	return run
}

// commonPower returns the highest power of two that divides all values.
func commonPower(values ...int) int {
	all := 0
	for _, v := range values {
		all |= v
	}
	return 1 << bits.TrailingZeros(uint(all))
}

// launch is one kernel of a conversion.
type launch struct {
	instance string
	shape    device.Shape
	params   []device.Param
}

// launches returns the kernels for a job that is not empty, and whether they leave out any bytes of the structs.
func (l *Layout) launches(job Job) (launches []launch, gaps bool) {
	n, total := l.count(job)
	size, pitch, run, covered := l.Elem.Size, l.pitch(total), l.run(job), 0
	kernel := [...]string{ToColumns: "toColumns", ToStructs: "toStructs"}[job.Direction]
	for _, b := range l.bands() {
		width, skipped := b.end-b.start, b.fields[0].before
		structs := job.Structs.Slice(b.start, job.Structs.Size-b.start)
		columns := job.Columns.Slice(pitch*skipped, job.Columns.Size-pitch*skipped)
		var name strings.Builder
		fmt.Fprintf(&name, "%s<Row<%d, %d, %d, %d>", kernel, size, width, run, commonPower(packBytes, int(structs.Ptr), run*size, run*width))
		for _, f := range b.fields {
			fmt.Fprintf(&name, ", Field<%d, %d, %d>", f.Offset-b.start, f.Elem.Size, f.before-skipped)
		}
		launches = append(launches, launch{
			instance: name.String() + ">",
			shape:    device.Blocks(max(1, (n/run+tileRows-1)/tileRows), tileRows),
			params:   []device.Param{at(structs), at(columns), number(pitch), number(job.Before), number(n)},
		})
		covered += width
	}
	return launches, covered < size
}

func at(m driver.Memory) device.Param { return device.Param{Memory: m} }

func number(n int) device.Param { return device.Param{Word: uint64(n)} }

// Queue adds a job to a call, as CUDA: on a GPU, or in the simulator on any other device. It needs NVRTC unless the
// layout is plain. The first job of a type, direction and alignment compiles, before anything is written.
func (l *Layout) Queue(c *device.Call, job Job) {
	if job.Structs.Size == 0 {
		return
	}
	if l.Plain() {
		c.Copy(l.plainCopy(job))
		return
	}
	launches, gaps := l.launches(job)
	kernels := make([]device.Kernel, len(launches))
	for i, launch := range launches {
		kernels[i] = c.Own(sourceFile, launch.instance)
		kernels[i].Name, _, _ = strings.Cut(launch.instance, "<") // the whole of it would swamp an error
	}
	if gaps && job.Direction == ToStructs {
		c.Zero(job.Structs)
	}
	for i, launch := range launches {
		c.Launch(kernels[i], launch.shape, launch.params...)
	}
}
