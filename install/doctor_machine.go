package install

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gpunb/gpunb/internal/cuda"
	"github.com/gpunb/gpunb/internal/diskcache"
	"github.com/gpunb/gpunb/internal/gpu"
	"github.com/gpunb/gpunb/internal/nvrtc"
	"github.com/gpunb/gpunb/internal/pool"
	"github.com/gpunb/gpunb/internal/units"
)

// This file has the doctor's checks that need no installation.

const (
	oldestCUDA   = 12000
	neededDriver = "version 525 or later, for CUDA 12 (under WSL2, the driver for Windows)"
	onTheCPU     = ", so notebooks run on the CPU"
)

// driverIsOld tells a GPU that could be made to work from a machine that may well have none.
func driverIsOld() bool {
	cards, err := cuda.Cards()
	return errors.Is(err, cuda.ErrOldDriver) || err == nil && cards[0].Properties().CUDA < oldestCUDA
}

func checkGPU(context.Context) (string, error) {
	cards, err := cuda.Cards()
	switch {
	case errors.Is(err, cuda.ErrNoDriver):
		return "", errors.New(reason(err) + onTheCPU + "\nIf there is an NVIDIA GPU, install its driver: " + neededDriver +
			".\nStart a container with --gpus all.")
	case errors.Is(err, cuda.ErrOldDriver):
		return "", errors.New(reason(err) + " to " + neededDriver + "\nUntil then notebooks run on the CPU.")
	case err != nil:
		return "", errors.New(reason(err) + "\nUntil then notebooks run on the CPU.")
	case driverIsOld():
		return "", fmt.Errorf("the NVIDIA driver is too old: it runs CUDA %s%s\nUpdate it to %s.", cudaOf(cards[0]), onTheCPU, neededDriver)
	}
	var lines []string
	usable := false
	for _, card := range cards {
		p := card.Properties()
		line := fmt.Sprintf("%s, sm_%d, driver for CUDA %s", p.Name, p.Arch, cudaOf(card))
		if p.Arch < gpu.MinArch {
			line += fmt.Sprintf(": not used, since gpunb needs sm_%d or later", gpu.MinArch)
		}
		lines, usable = append(lines, line), usable || p.Arch >= gpu.MinArch
	}
	if !usable {
		return "", errors.New(strings.Join(lines, "\n") + onTheCPU)
	}
	return strings.Join(lines, "\n"), nil
}

func cudaOf(card *cuda.Card) nvrtc.Version {
	return nvrtc.Target{CUDA: card.Properties().CUDA}.Driver()
}

// checkNVRTC compiles a kernel, since Find goes by the names of files.
func checkNVRTC(context.Context) (string, error) {
	target := machineTarget()
	library, err := nvrtc.Find(target)
	if err != nil {
		return "", err
	}
	_, err = library.Compile(nvrtc.Input{
		Source:  nvrtc.File{Name: "trial.cu", Text: "__global__ void trial() {}"},
		Options: []string{fmt.Sprintf("-arch=sm_%d", target.SM())},
	})
	if err != nil {
		return "", fmt.Errorf("%s does not compile; remove or replace it\n%s", library.Path, reason(err))
	}
	return fmt.Sprintf("%s, %s", library.Version, library.Path), nil
}

func checkCache(context.Context) (string, error) {
	status, err := diskcache.Check()
	return fmt.Sprintf("%s in %s", units.Plural(status.Entries, "compiled kernel"), status.Dir), err
}

func checkMemoryCap(context.Context) (string, error) {
	limit, err := pool.Cap()
	if limit == 0 {
		return "none", err
	}
	return units.Bytes(limit) + " for each notebook", nil
}
