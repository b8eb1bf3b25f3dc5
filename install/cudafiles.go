package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/gpunb/gpunb/install/internal/provision"
	"github.com/gpunb/gpunb/internal/cuda"
)

// This file gets what cgo needs to build gorgonia/cu: a cuda.h, and a libcuda.so to link against.

// cudaPackages have CUDA 12's cuda.h, since cu does not compile with that of 13. What it builds runs on both drivers.
func cudaPackages() provision.Packages {
	platform := "linux-64"
	if runtime.GOARCH == "arm64" {
		platform = "linux-aarch64"
	}
	return provision.Packages{
		Conda:     []string{"cuda-cudart-dev_" + platform + "=12.9", "cuda-driver-dev_" + platform + "=12.9"},
		Pip:       []string{"nvidia-cuda-runtime-cu12>=12.9,<12.10"},
		FilesOnly: true,
	}
}

var loadedDriver = regexp.MustCompile(`(?m) (/.*/)libcuda\.so[.\d]*$`)

// findDriver returns the path of the driver's library, if that has a GPU. Tests replace it.
var findDriver = func() (string, error) {
	if _, err := cuda.Cards(); err != nil {
		return "", fmt.Errorf("it needs a GPU, and %s", reason(err))
	}
	mappings, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		return "", err
	}
	found := loadedDriver.FindSubmatch(mappings)
	if found == nil {
		return "", errors.New("the driver's libcuda.so.1 is not among this process's libraries")
	}
	return string(found[1]) + "libcuda.so.1", nil // the name that outlasts an update of the driver
}

// provideCUDAFiles takes the header from GPUNB_CUDA_HEADER, or else fetches it once.
func (in *installer) provideCUDAFiles(ctx context.Context, driver string) error {
	if err := in.claim(gorgoniaDir); err != nil {
		return err
	}
	header, library := in.path(gorgoniaDir, "include", "cuda.h"), in.path(gorgoniaDir, "lib", "libcuda.so")
	var err error
	if own := os.Getenv("GPUNB_CUDA_HEADER"); own != "" {
		if err = copyHeader(header, own); err != nil {
			err = fmt.Errorf("GPUNB_CUDA_HEADER cannot be used: %w", err)
		}
	} else if !exists(header) {
		err = in.step("Fetching CUDA's header, for gorgonia/cu", func() error { return in.fetchCUDAFiles(ctx, header, library) })
	}
	if err != nil {
		return err
	}
	// A cell that links cu must find the driver as it starts, and gpunb knows more places than the loader.
	if err := link(in.path(gorgoniaDir, "driver", "libcuda.so.1"), driver); err != nil {
		return err
	}
	if info, err := os.Lstat(library); err == nil && info.Mode().IsRegular() {
		return nil
	}
	return link(library, driver) // pip's package has no stub, and the driver itself will do
}

func link(path, target string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return renameio.Symlink(target, path)
}

func (h *home) fetchCUDAFiles(ctx context.Context, header, library string) error {
	if err := errors.Join(h.claim(stagingDir), os.MkdirAll(h.path(stagingDir), 0o755)); err != nil {
		return err
	}
	staged := h.path(stagingDir, gorgoniaDir)
	defer os.RemoveAll(staged)
	if err := provision.Into(ctx, staged, cudaPackages()); err != nil {
		return err
	}
	if stub := fileEnding(staged, "/stubs/libcuda.so"); stub != "" {
		data, err := os.ReadFile(stub)
		if err != nil {
			return err
		}
		if err := writeFile(library, data, 0o644); err != nil {
			return err
		}
	}
	fetched := fileEnding(staged, "/include/cuda.h")
	if fetched == "" {
		return errors.New("the fetched packages hold no cuda.h")
	}
	return copyHeader(header, fetched) // last, since it marks the fetch as done
}

// fileEnding returns a file under root whose path ends in suffix, or "".
func fileEnding(root, suffix string) (found string) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(path, suffix) {
			found = path
			return fs.SkipAll
		}
		return nil
	})
	return found
}

var cuda12 = regexp.MustCompile(`(?m)^#define CUDA_VERSION 12\d{3}\s*$`)

func copyHeader(dst, src string) error {
	text, err := os.ReadFile(src)
	if err != nil {
		return err
	}
	if !cuda12.Match(text) {
		return fmt.Errorf("%s is not the cuda.h of CUDA 12, which gorgonia/cu needs", src)
	}
	return writeFile(dst, text, 0o644)
}
