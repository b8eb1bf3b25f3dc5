package jit

import (
	"reflect"
	"runtime"
	"sync"
	"unsafe"
)

// registersWork reports whether this build passes values as registerLoop expects. Go does not promise to keep its
// convention, and under another one Map would give wrong results with no error, so one call tries it first.
func registersWork() bool {
	trial.Do(func() {
		known := runtime.Compiler == "gc" && (runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64")
		trial.passed = known && passesProbe(uncheckedRegisterLoop(reflect.ValueOf(mixProbes)))
	})
	return trial.passed
}

var trial struct {
	sync.Once
	passed bool
}

// A probe fills half the argument registers and all those for results, with neighbours that another convention might pack.
type probe struct {
	a, b int8
	x, y float32
	c    uint16
	z    complex128
	d    int64
}

// mixProbes lets every field of both arguments show in its result.
func mixProbes(p, q probe) probe {
	return probe{a: p.b - q.a, b: p.a ^ q.b, x: p.y - q.x, y: p.x - q.y, c: p.c - q.c, z: p.z - q.z, d: p.d - q.d}
}

// passesProbe reports whether run does what mixProbes does.
func passesProbe(run loop) bool {
	p, q := probe{-90, 7, 1.5, -20, 60000, 3 + 40i, 5 << 40}, probe{-3, -9, 0.25, 300, 11, 500 - 6i, -77}
	var got probe
	var at int
	run(column{start: unsafe.Pointer(&got)}, []column{{start: unsafe.Pointer(&p)}, {start: unsafe.Pointer(&q)}}, 0, 1, &at)
	return got == mixProbes(p, q)
}
