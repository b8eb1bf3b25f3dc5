package sweep

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

const blockSize = 64

// kernel computes some columns of results from some columns of inputs. Each thread has one row.
type kernel struct {
	inputs  [][]uint64
	columns []column
	body    string // C that reads in[i * rows] and writes out[j * rows]
}

// column is what one form or expression gives for all inputs.
type column struct {
	name   string
	result scalar
	bound  *bound // nil if it must match bit for bit
	inputs [][]uint64
	values []uint64
}

func (k kernel) rows() int { return len(k.inputs[0]) }

func source(kernels []kernel) string {
	var text strings.Builder
	text.WriteString("typedef unsigned long long u64;\n")
	for i, k := range kernels {
		fmt.Fprintf(&text, `extern "C" __global__ void sweep%d(const u64 *in, u64 *out) {
const int rows = %d, row = blockIdx.x * blockDim.x + threadIdx.x;
in += row;
out += row;
%s}
`, i, k.rows(), k.body)
	}
	return text.String()
}

// launch compiles kernels as one module, runs them on the default device, and returns their columns with values.
func launch(t *testing.T, kernels []kernel, flags ...string) (columns []column) {
	t.Helper()
	module, err := gpunb.Compile(source(kernels), append(flags, "--disable-warnings")...)
	if err != nil {
		t.Fatal(err)
	}
	for i, k := range kernels {
		out := make([]uint64, len(k.columns)*k.rows())
		if err := gpunb.Try(func() {
			module.Kernel(fmt.Sprint("sweep", i)).Launch(gpunb.Threads(k.rows(), blockSize), slices.Concat(k.inputs...), out)
		}); err != nil {
			t.Errorf("the kernel that starts with %s: %v", k.columns[0].name, err)
			continue
		}
		for j, c := range k.columns {
			c.inputs, c.values = k.inputs, out[j*k.rows():][:k.rows()]
			columns = append(columns, c)
		}
	}
	return columns
}
