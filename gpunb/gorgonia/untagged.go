//go:build !gorgonia || !cgo

package gorgonia

import "github.com/gpunb/gpunb/internal/notebook"

// A blank import would otherwise do nothing, in silence.
func init() {
	notebook.Warn(`package gorgonia is empty, so gpunb does not use gorgonia.org/cu. ` +
		`Choose the notebook kernel "Go (gpunb, gorgonia/cu)", or build with cgo and -tags gorgonia.`)
}
