package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/units"
)

// cusparseFlags tells nvcc and the loader where cuSPARSE is: in the toolkit, or else in a conda or pip package.
func cusparseFlags() []string {
	var roots []string
	if nvcc, err := exec.LookPath("nvcc"); err == nil {
		if target, err := filepath.EvalSymlinks(nvcc); err == nil {
			roots = append(roots, filepath.Dir(filepath.Dir(target)))
		}
	}
	if conda := os.Getenv("CONDA_PREFIX"); conda != "" {
		roots = append(roots, conda)
	}
	// Python may be missing, or have no such package.
	pip, _ := exec.Command("python3", "-c", `import nvidia; print(*nvidia.__path__, sep="\n")`).Output()
	for line := range strings.Lines(string(pip)) {
		roots = append(roots, filepath.Join(strings.TrimSpace(line), "*"))
	}
	for _, root := range roots {
		for _, pattern := range []string{"targets/*/lib", "lib*"} {
			libraries, _ := filepath.Glob(filepath.Join(root, pattern, "libcusparse.so.*")) // a bad pattern has no match
			for _, library := range libraries {
				lib := filepath.Dir(library)
				include := filepath.Join(filepath.Dir(lib), "include")
				if _, err := os.Stat(filepath.Join(include, "cusparse.h")); err == nil {
					// nvcc's own headers come first, since a package may have those of another CUDA.
					return []string{"-Xcompiler=-idirafter," + include, "-Xlinker=" + library, "-Xlinker=-rpath=" + lib}
				}
			}
		}
	}
	return []string{"-lcusparse"}
}

// sparseRows returns the same product against each of cuSPARSE's algorithms.
func sparseRows(r *round, kind matrixKind) (rows []row) {
	csr, onCPU := kind.generate(r.n, 1), gpunb.On(gpunb.CPU())
	size, nonzeros := len(csr.rowStarts)-1, len(csr.columns)
	// With no negative numbers nothing cancels, so a relative tolerance suits every row.
	values := owned(r, gpunb.RandomIn[float32](nonzeros, 2, 0.5, 1.5, onCPU)).Download()
	x, hostX := twice(r, func(on gpunb.Option) *gpunb.Array[float32] { return gpunb.RandomIn[float32](size, 3, 0.5, 1.5, on) })
	m, hostM := gpunb.NewSparse(size, size, csr.rowStarts, csr.columns, values), gpunb.NewSparse(size, size, csr.rowStarts, csr.columns, values, onCPU)
	r.frees = append(r.frees, m.Free, hostM.Free)

	y, want := zeros[float32](r, size), owned(r, gpunb.SpMV(hostM, hostX))
	into, on := gpunb.Into(y), gpunb.On(r.stream)
	check := func() error { return gpunb.Compare(y, want, gpunb.Tolerance(1e-3, 0)).Err() }
	ours := writes(y, func() { gpunb.SpMV(m, x, into, on) }, repeatable(r, func() *gpunb.Array[float32] { return y }, check))
	name := fmt.Sprintf("SpMV, float32, %s, %s nonzeros", kind.name, units.Count(nonzeros))
	least := words(2*nonzeros + 3*size) // values and columns; row starts, x and y

	narrow := func(indices []int) uintptr {
		return address(owned(r, gpunb.Convert[int32](owned(r, gpunb.Upload(indices)))))
	}
	peerStarts, peerColumns, peerValues := narrow(csr.rowStarts), narrow(csr.columns), address(owned(r, gpunb.Upload(values)))
	version := unsafe.Slice(r.hostWord(), 2)
	r.peer.bind("version", hostAddress(&version[0]))()
	for _, algorithm := range []uintptr{1, 2} {
		product := hostAddress(r.hostWord())
		r.peer.bind("prepare", product, algorithm, uintptr(size), uintptr(nonzeros),
			peerStarts, peerColumns, peerValues, address(x), address(y), r.queue())()
		r.frees = slices.Insert(r.frees, 0, r.peer.bind("release", product)) // before its arrays go
		peerName := fmt.Sprintf("cuSPARSE %d.%d CSR_ALG%d", version[0], version[1], algorithm)
		rows = append(rows, row{name, peerName, 1, least, ours, writes(y, r.peer.bind("multiply", product), check)})
	}
	return rows
}

// fastest holds a trial among the rows' peers, and returns the winner's row, to be raced afresh.
func (r *round) fastest(rows []row) []row {
	var peers []contender
	for _, row := range rows {
		peers = append(peers, r.timed(row.theirs))
	}
	medians, err := alternate(r.samples, peers...)
	if err != nil {
		panic(fmt.Errorf("choosing the peer for %s: %w", rows[0].name, err))
	}
	return []row{rows[slices.Index(medians, slices.Min(medians))]}
}
