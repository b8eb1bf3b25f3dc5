// Package kernels holds the CUDA C of gpunb's primitives, for reading.
package kernels

import "embed"

// Files has one .cu file for each algorithm, and the .cuh headers that they share.
//
//go:embed *.cu *.cuh
var Files embed.FS
