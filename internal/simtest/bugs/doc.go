// Package bugs holds the simulator to finding bugs of the kinds that students write, and to passing their corrected twins.
//
// The kernels are in testdata. A comment marks each finding on its line, with semicolons between several:
//
//	// want out-of-bounds a   the kind, and the array if it is to be checked
//	// want race              on the lines of both accesses; race#1 and race#2 tell two races apart
//
// Any other kind that is marked on two lines of a kernel may be found on either.
//
// What compute-sanitizer says of the same kernels is in testdata/sanitizer.csv. To take that again, on a machine with a GPU:
//
//	GPUNB_DEVICE=cuda go test ./internal/simtest/bugs -run Record -record
package bugs
