package bench

import (
	"fmt"
	"slices"

	"github.com/gpunb/gpunb/gpunb"
)

// InPlace is a job that changes a sequence where it lies, as a sort does. Its methods make contenders that start each
// run from a fresh copy of the input, are checked, and report their elements a second.
type InPlace[T any] struct {
	// Input makes the data for a case. It must give the same for each contender.
	Input func(c Case) []T
	// Want does the job in plain Go, for the contenders' results to be compared with by gpunb.Compare. It may be nil.
	// With it, T must be a type that an array can hold.
	Want func(xs []T)
	// Tolerance, from gpunb.Tolerance, is for a job that rounds. Without it floats must be equal, since a sort that
	// swapped close neighbours would otherwise pass.
	Tolerance gpunb.CompareOption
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
			Check: job.check(input, xs),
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
			Check: job.check(input, a),
			Work:  Work{Elements: len(input)},
		}
	}}
}

// check takes a slice or an array.
func (job InPlace[T]) check(input []T, got any) func() error {
	if job.Want == nil {
		return nil
	}
	return func() error {
		want := slices.Clone(input)
		job.Want(want)
		return compareWithin(got, want, job.Tolerance)
	}
}

func compareWithin(got, want any, tolerance gpunb.CompareOption) error {
	if tolerance != (gpunb.CompareOption{}) {
		return gpunb.Compare(got, want, tolerance).Err()
	}
	var exact *gpunb.Comparison
	if gpunb.Try(func() { exact = gpunb.Compare(got, want, gpunb.Tolerance(0, 0)) }) != nil {
		return gpunb.Compare(got, want).Err() // elements without floats take no tolerance
	}
	err := exact.Err()
	if err != nil && gpunb.Compare(got, want).Err() == nil {
		return fmt.Errorf("%w\nIf the job rounds, give InPlace a Tolerance, such as gpunb.Tolerance(1e-5, 1e-6)", err)
	}
	return err
}

func (job InPlace[T]) validate(op, name string, hasRun bool) {
	if job.Input == nil {
		refuseIn(op, "Input is nil; give a function that makes the data for a case")
	}
	if !hasRun {
		refuseIn(op, "the function of contender %q is nil", name)
	}
}
