// Package patterns holds the simulator's counts of memory traffic to those of Nsight Compute on an H100.
//
// The profiler's counts are in testdata. To take them again, on a machine with a GPU and ncu:
//
//	GPUNB_DEVICE=cuda go test ./internal/simtest/patterns -run Record -record
package patterns
