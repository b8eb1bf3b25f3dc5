package layout

import (
	"fmt"
	"reflect"
	"testing"
	"time"
	"unsafe"
)

// BenchmarkNative gives one core's speed over that of a loop that was written for the type.
func BenchmarkNative(b *testing.B) {
	l, _ := Of(reflect.TypeFor[point]())
	for _, n := range []int{10_000, 4_000_000} {
		points, x, y, z := make([]point, n), make([]float64, n), make([]float64, n), make([]float64, n)
		job := Job{Structs: Host(unsafe.Slice((*byte)(unsafe.Pointer(&points[0])), n*l.Elem.Size)), Columns: Host(noise(l.Bytes(n), 1))}
		loops := []func(){
			ToColumns: func() {
				for i, p := range points {
					x[i], y[i], z[i] = p.X, p.Y, p.Z
				}
			},
			ToStructs: func() {
				for i := range points {
					points[i] = point{x[i], y[i], z[i]}
				}
			},
		}
		for direction, name := range []string{ToColumns: "ToColumns", ToStructs: "ToStructs"} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				job.Direction = Direction(direction)
				var ours, plain time.Duration
				for b.Loop() {
					start := time.Now()
					l.nativeRange(job, 0, n)
					ours += time.Since(start)
					start = time.Now()
					loops[direction]()
					plain += time.Since(start)
				}
				b.ReportMetric(float64(plain)/float64(ours), "x-loop")
			})
		}
	}
}
