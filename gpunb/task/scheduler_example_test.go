package task_test

import (
	"errors"
	"fmt"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/task"
)

type motion struct{ Place, Speed float64 }

// advance has a version for each side. Its GPU version calls a primitive; it could also be a kernel.
var advance = task.Codelet{
	Name: "advance",
	CPU: func(ms []motion) {
		for i := range ms {
			ms[i].Place += ms[i].Speed
		}
	},
	GPU: func(s *gpunb.Stream, ms *task.Columns[motion]) {
		place, speed := task.Column[float64](ms, "Place"), task.Column[float64](ms, "Speed")
		gpunb.VecAdd(place, speed, gpunb.Into(place), gpunb.On(s))
	},
}

func ExampleScheduler_Run() {
	s := task.NewScheduler(task.Config{Fresh: true})
	defer s.Close()
	motions := []motion{{0, 1}, {10, 2}}
	h := task.Register(s, motions)
	s.Run(advance, task.ReadWrite(h), task.OnGPU)
	s.Run(advance, task.ReadWrite(h), task.OnGPU) // the data is there already
	h.Unregister()
	fmt.Println(motions, "after", s.Stats().Transfers, "transfers")
	// Output: [{2 1} {14 2}] after 2 transfers
}

func ExampleScheduler_Submit() {
	s := task.NewScheduler(task.Config{Fresh: true})
	defer s.Close()
	scale := task.Codelet{Name: "scale", CPU: func(to, from []float32, by float32) {
		for i, x := range from {
			to[i] = x * by
		}
	}}
	doubled, halved := make([]float32, 3), make([]float32, 3)
	from := task.Register(s, []float32{1, 2, 3})
	s.Submit(scale, task.Write(task.Register(s, doubled)), task.Read(from), 2) // these two may run at the same time
	s.Submit(scale, task.Write(task.Register(s, halved)), task.Read(from), 0.5)
	s.Close()
	fmt.Println(doubled, halved)
	// Output: [2 4 6] [0.5 1 1.5]
}

func ExampleHandle_Pieces() {
	s := task.NewScheduler(task.Config{Fresh: true})
	defer s.Close()
	motions := []motion{{0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}}
	h := task.Register(s, motions, task.Named("motions"))
	for _, piece := range h.Pieces(2) {
		fmt.Println(piece)
		s.Submit(advance, task.ReadWrite(piece))
	}
	h.Unregister()
	fmt.Println(motions)
	// Output:
	// handle "motions"[0:3] (3 task_test.motion)
	// handle "motions"[3:5] (2 task_test.motion)
	// [{1 1} {2 2} {3 3} {4 4} {5 5}]
}

func ExampleScheduler_Spans() {
	s := task.NewScheduler(task.Config{Fresh: true})
	h := task.Register(s, make([]motion, 100), task.Named("motions"), task.ConvertOn(task.OnCPU, task.OnCPU))
	s.Run(advance, task.ReadWrite(h), task.OnGPU)
	s.Close()
	for _, span := range s.Spans() {
		fmt.Println(span.Kind, span.Bytes)
	}
	// Output:
	// conversion 1600
	// transfer 1600
	// compute 0
	// transfer 1600
	// conversion 1600
}

func ExampleConverters() {
	s := task.NewScheduler(task.Config{Fresh: true})
	defer s.Close()
	toColumns := task.Codelet{CPU: func(ms []motion, place, speed []float64) {
		fmt.Println("converting", len(ms))
		for i, m := range ms {
			place[i], speed[i] = m.Place, m.Speed
		}
	}}
	motions := []motion{{0, 1}, {10, 2}}
	h := task.Register(s, motions, task.Converters(toColumns, task.Codelet{}))
	s.Run(advance, task.ReadWrite(h), task.OnGPU)
	h.Unregister()
	fmt.Println(motions)
	// Output:
	// converting 2
	// [{1 1} {12 2}]
}

func ExampleTask_Err() {
	s := task.NewScheduler(task.Config{Fresh: true})
	defer s.Close()
	errNoFile := errors.New("no such file")
	load := task.Codelet{Name: "load", CPU: func([]motion) error { return errNoFile }}
	reset := task.Codelet{Name: "reset", CPU: func(ms []motion) { clear(ms) }}

	h := task.Register(s, make([]motion, 4), task.Named("motions"))
	s.Submit(load, task.Write(h))
	err := s.Submit(advance, task.ReadWrite(h)).Err()
	fmt.Println(err)
	fmt.Println(errors.Is(err, task.ErrSkipped), errors.Is(err, errNoFile))

	s.Run(reset, task.Write(h)) // heals the handle
	fmt.Println(s.Submit(advance, task.ReadWrite(h)).Err())
	// Output:
	// gpunb: task 2 (advance) was skipped: it reads handle "motions", which is spoiled, since task 1 (load) failed: no such file
	// true true
	// <nil>
}

func ExampleScheduler_Cancel() {
	s := task.NewScheduler(task.Config{Fresh: true})
	defer s.Close()
	s.Cancel()
	fmt.Println(s.Submit(task.Codelet{Name: "late", CPU: func() {}}).Err())
	// Output: gpunb: task 1 (late) did not finish: the scheduler was cancelled (context canceled)
}

func ExampleScheduler_Wait() {
	s := task.NewScheduler(task.Config{Fresh: true})
	defer s.Close()
	s.Submit(task.Codelet{Name: "save", CPU: func() error { return errors.New("the disk is full") }})
	fmt.Println(gpunb.Try(s.Wait))
	fmt.Println(gpunb.Try(s.Wait)) // a failure is reported once
	// Output:
	// gpunb: Wait: task 1 (save) failed: the disk is full
	// <nil>
}

func ExampleRegister() {
	s := task.NewScheduler(task.Config{Fresh: true})
	defer s.Close()
	numbers := make([]int, 5)
	h := task.Register(s, numbers)
	s.Submit(task.Codelet{Name: "count", GPU: func(s *gpunb.Stream, c *task.Columns[int]) {
		gpunb.Iota[int](c.Len(), gpunb.Into(task.Column[int](c, "")), gpunb.On(s))
	}}, task.Write(h))
	h.Unregister()
	stats := s.Stats()
	fmt.Println(numbers, "after", stats.Transfers, "transfer and", stats.Conversions, "conversions")
	// Output: [0 1 2 3 4] after 1 transfer and 0 conversions
}
