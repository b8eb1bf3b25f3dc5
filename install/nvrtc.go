package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/gpunb/gpunb/install/internal/provision"
	"github.com/gpunb/gpunb/internal/cuda"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/nvrtc"
)

// machineTarget returns what NVRTC must compile for here. Of several cards the oldest is the one that a release may drop.
func machineTarget() nvrtc.Target {
	var target nvrtc.Target
	cards, _ := cuda.Cards() // with no GPU, the zero Target is right
	for _, card := range cards {
		if p := card.Properties(); target.Arch == 0 || p.Arch < target.Arch {
			target = nvrtc.Target{Arch: p.Arch, CUDA: p.CUDA}
		}
	}
	return target
}

// nvrtcReleases lists what to fetch for target, best first. A driver runs the cubins
// of any NVRTC of its major version or an older one, and the newest of a series knows the most cards.
func nvrtcReleases(target nvrtc.Target) ([]provision.Packages, error) {
	release := func(pipName, versions string) provision.Packages {
		return provision.Packages{
			Conda: []string{"cuda-nvrtc" + versions}, Pip: []string{pipName + versions}, FilesOnly: true,
		}
	}
	newest12 := release("nvidia-cuda-nvrtc-cu12", ">=12,<13")
	newest13 := release("nvidia-cuda-nvrtc", ">=13,<14")
	switch {
	case target == nvrtc.Target{}:
		// The smaller releases, up to 12.6, fail at the debugging builds that the simulator checks.
		return []provision.Packages{newest12}, nil
	case target.CUDA < oldestCUDA:
		return nil, fmt.Errorf("the NVIDIA driver runs CUDA %d; update it to one for CUDA 12 or later", target.CUDA/1000)
	case target.CUDA < 13000 || target.Arch < 75:
		return []provision.Packages{newest12}, nil
	}
	return []provision.Packages{newest13, newest12}, nil
}

// provideNVRTC fetches the CUDA compiler unless a suitable one is here. Much works without it, so a failure is a notice.
func (in *installer) provideNVRTC(ctx context.Context) error {
	if in.manifest.NVRTCFailed {
		return nil
	}
	target := machineTarget()
	_, err := nvrtc.Find(target)
	// A fetched copy would lose to GPUNB_NVRTC, and there is none for macOS.
	if err != nil && os.Getenv("GPUNB_NVRTC") == "" && runtime.GOOS == "linux" {
		err = in.step("Fetching NVRTC, the CUDA compiler", func() error { return in.fetchNVRTC(ctx, target) })
	}
	if err != nil && ctx.Err() == nil {
		in.manifest.NVRTCFailed = true
		in.say("Notice: there is no NVRTC, so CUDA source cannot be compiled. The primitives still work, on the CPU.\n"+
			"  %s\n  To try again: %s", reason(err), in.installCommand())
	}
	return ctx.Err()
}

func (h *home) fetchNVRTC(ctx context.Context, target nvrtc.Target) error {
	releases, err := nvrtcReleases(target)
	if err != nil {
		return err
	}
	err = h.replaceOwned(nvrtcDir, func(staged string) (err error) {
		for _, release := range releases {
			err = provision.Into(ctx, staged, release)
			if err == nil || ctx.Err() != nil || errors.Is(err, provision.ErrNoManager) {
				break
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	_, err = nvrtc.Find(target)
	return err
}

// reason returns an error's text without the library's "gpunb:" prefix.
func reason(err error) string { return fault.In("", err).Message }
