package bench

import (
	"slices"

	"github.com/gpunb/gpunb/gpunb"
)

// InPlace is a job that changes a sequence where it lies, as a sort does. Its methods make contenders that start each
// run from a fresh copy of the input, are checked, and report their elements a second.
type InPlace[T any] struct {
	// Input makes the data for a case. It must give the same for each contender.
	Input func(c Case) []T
	// Want does the job in plain Go, for the contenders' results to be compared with by gpunb.Compare. It may be nil.
	Want func(xs []T)
}

// Slice returns a contender that does the job on a slice.
func (job InPlace[T]) Slice(name string, run func(xs []T)) Contender {
	job.validate("InPlace.Slice", name, run != nil)
	return Contender{name, func(c Case) Trial {
		input := job.Input(c)
		xs := make([]T, len(input))
		return Trial{
			Reset: func() { copy(xs, input) },
			Run:   func() { run(xs) },
			Check: job.check(input, func() *gpunb.Array[T] { return gpunb.Upload(xs, gpunb.On(gpunb.CPU())) }),
			Work:  Work{Elements: len(input)},
		}
	}}
}

// Array returns a contender that does the job on an array of the default device. The copy to there is not timed.
func (job InPlace[T]) Array(name string, run func(a *gpunb.Array[T])) Contender {
	job.validate("InPlace.Array", name, run != nil)
	return Contender{name, func(c Case) Trial {
		input := job.Input(c)
		fresh, a := gpunb.Upload(input), gpunb.Zeros[T](len(input))
		return Trial{
			Reset: func() { fresh.Clone(gpunb.Into(a)) },
			Run:   func() { run(a) },
			Check: job.check(input, func() *gpunb.Array[T] { return a }),
			Work:  Work{Elements: len(input)},
		}
	}}
}

func (job InPlace[T]) check(input []T, got func() *gpunb.Array[T]) func() error {
	if job.Want == nil {
		return nil
	}
	return func() error {
		want := slices.Clone(input)
		job.Want(want)
		return gpunb.Compare(got(), want).Err()
	}
}

func (job InPlace[T]) validate(op, name string, hasRun bool) {
	if job.Input == nil {
		refuseIn(op, "Input is nil; give a function that makes the data for a case")
	}
	if !hasRun {
		refuseIn(op, "the function of contender %q is nil", name)
	}
}
