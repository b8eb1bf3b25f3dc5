// Package gorgonia makes gpunb drive the GPU through gorgonia.org/cu, and passes memory, kernels and streams
// between the two without copies. Importing it is enough for the first.
//
// The package is empty unless it is built with cgo and the tag gorgonia, because cu needs a C compiler and CUDA 12's
// cuda.h, and a program that links it starts only where there is a GPU. In a notebook, choose the kernel
// "Go (gpunb, gorgonia/cu)", which the installer adds on a machine with a GPU.
//
// A function of cu works in the context that is current on its thread, so call it inside Do. The functions of this
// package, like those of gpunb, work on any goroutine and panic with a *gpunb.Error.
package gorgonia
