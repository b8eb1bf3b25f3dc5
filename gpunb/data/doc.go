// Package data brings your own files to a device: NumPy's .npy files, columns of CSV files, and Matrix Market matrices.
//
//	prices, err := data.ReadCSV[float32]("sales.csv", "price")
//
// Any of them may be compressed with gzip, whatever its name.
//
// # Errors
//
// A file that cannot be read, or that could be read in two ways, gives a [*gpunb.Error] with the line, the value and the
// option that settles it. It wraps the file system's error, or else [gpunb.ErrArgument]. As in package gpunb, a misused
// option and a device's fault panic.
//
// A header that claims more than its file can hold, or more than [Limit], is refused before memory is taken for it.
package data
