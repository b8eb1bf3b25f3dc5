// Package primitive states each primitive's job, for the host and the GPU to implement.
//
// A job's arguments have been checked, its arrays are not empty, and an output is either apart from
// the inputs or, where its comment allows, exactly one of them.
package primitive

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
)

// Set is one implementation of all primitives. Each takes its scratch memory and loads its kernels
// before it writes anything, so that a failure leaves the arrays as they were.
//
// Sort moves only values that are words; SortAny builds on it for the rest.
type Set interface {
	Elementwise
	Generators
	Indexed
	Scans
	Selections
	Sorts
	SparseMatrices
}

// Array is typed memory. The zero Array stands for none.
type Array struct {
	driver.Memory
	Type *element.Type
}

// Len returns the number of elements.
func (a Array) Len() int { return a.Size / a.Type.Size }

// Exists reports whether a is not the zero Array.
func (a Array) Exists() bool { return a.Type != nil }

// Like returns scratch memory of a's type and length, or none if a is none.
func (a Array) Like(c *device.Call) Array {
	if !a.Exists() {
		return Array{}
	}
	return Array{Memory: c.Scratch(a.Size), Type: a.Type}
}

// isWord reports whether each element can be moved as one aligned integer.
func (a Array) isWord() bool {
	return !a.Exists() || element.Word(a.Type.Size) != "" && a.Ptr%driver.Ptr(a.Type.Size) == 0
}
