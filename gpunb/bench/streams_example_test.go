package bench_test

import (
	"fmt"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/bench"
)

func ExampleTrace() {
	a, stream := gpunb.Zeros[float32](1000), gpunb.On(gpunb.NewStream())
	host := gpunb.Pinned[float32](1000)
	spans := bench.Trace(func() {
		a.CopyFrom(host, stream)
		gpunb.VecAdd(a, a, gpunb.Into(a), stream)
		a.Download()
	})
	for _, s := range spans { // or gpunb.Show(plotting.Timeline(spans))
		fmt.Printf("%s: %s, %d bytes\n", s.Lane, s.Name, s.Bytes)
	}
	// Output:
	// stream 1: upload, 4000 bytes
	// stream 1: VecAdd, 0 bytes
	// default: download, 4000 bytes
}
