package main

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/ebitengine/purego"
)

//go:embed *.cu *.py
var files embed.FS

// The peers' libraries, by their sources. There are several so that they build side by side, and only if they are needed.
const (
	mainPeer   = "peer.cu"
	sortPeer   = "sort.cu"
	sparsePeer = "sparse.cu"
)

func embedded(name string) string {
	text, err := files.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// built is a peer's library, or the reason why there is none.
type built struct {
	path    string
	library library
	err     error
}

// buildPeers builds what the families need and dir lacks, all at once.
func buildPeers(chosen []family, arch, dir string) map[string]*built {
	peers := map[string]*built{}
	var builds sync.WaitGroup
	for _, f := range chosen {
		if peers[f.peer] == nil {
			b := new(built)
			peers[f.peer] = b
			builds.Go(func() { b.path, b.err = buildPeer(f.peer, embedded(f.peer), arch, dir) })
		}
	}
	builds.Wait()
	return peers
}

func buildPeer(name, text, arch, dir string) (path string, err error) {
	// The runtimes of CUDA and C++ are linked in, so that a library built on one machine loads on another.
	flags := []string{"-O3", "-std=c++17", "-arch=" + arch, "-shared", "-cudart=static",
		"-Xcompiler=-fPIC,-static-libstdc++,-static-libgcc", "-Xlinker=--exclude-libs=ALL"}
	if name == sparsePeer {
		flags = append(flags, cusparseFlags()...)
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	hash := sha256.Sum256(fmt.Appendf(nil, "%q %q", text, flags))
	path = filepath.Join(dir, fmt.Sprintf("%s-%x.so", strings.TrimSuffix(name, ".cu"), hash[:8]))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	// A build that is cut short must not leave a file under the final name.
	work, err := os.MkdirTemp(dir, "building")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	source, output := filepath.Join(work, name), filepath.Join(work, "peer.so")
	if err := os.WriteFile(source, []byte(text), 0o600); err != nil {
		return "", err
	}
	if log, err := exec.Command("nvcc", append([]string{"-o", output, source}, flags...)...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s, which needs nvcc from the CUDA toolkit: %w\n%s", name, err, log)
	}
	return path, os.Rename(output, path)
}

func (b *built) load() {
	if b.err == nil {
		handle, err := purego.Dlopen(b.path, purego.RTLD_NOW|purego.RTLD_LOCAL)
		b.library, b.err = library(handle), err
	}
}
