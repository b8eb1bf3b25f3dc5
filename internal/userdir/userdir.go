// Package userdir says where gpunb keeps a user's files.
package userdir

import (
	"fmt"
	"os"
	"path/filepath"
)

// Home returns the folder of the installation: $GPUNB_HOME, or gpunb in the user's data folder.
func Home() (string, error) {
	if dir := os.Getenv("GPUNB_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "gpunb"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w; set GPUNB_HOME", err)
	}
	return filepath.Join(home, ".local", "share", "gpunb"), nil
}

// NVRTC returns the folder where the installer puts NVRTC, as a conda prefix or a pip target.
func NVRTC() (string, error) {
	home, err := Home()
	return filepath.Join(home, "nvrtc"), err
}

// Cache returns the folder of compiled kernels: $GPUNB_CACHE, or gpunb in the user's cache folder.
func Cache() (string, error) {
	if dir := os.Getenv("GPUNB_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	caches, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w; set GPUNB_CACHE", err)
	}
	return filepath.Join(caches, "gpunb"), nil
}
