package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/gpunb/gpunb/internal/userdir"
)

// What an installation's folder holds. owned.go says which of it gpunb may replace and remove.
const (
	binDir        = "bin"       // the gpunb command
	toolsDir      = "tools"     // first on a kernel's PATH: GoNB, goimports, gopls and the go wrapper
	libraryDir    = "library"   // a copy of the source
	cellModuleDir = "cell"      // the go.mod and go.sum that every notebook starts with
	jupyterDir    = "jupyter"   // a private environment, where the machine had no Jupyter
	nvrtcDir      = "nvrtc"     // userdir.NVRTC
	gorgoniaDir   = "gorgonia"  // cuda.h, libcuda.so and the go.mod of the second kernel
	modulesDir    = "modules"   // a shared installation's GOMODCACHE
	builtDir      = "built"     // its GOCACHE, from which the users' own are seeded
	goDir         = "toolchain" // its copy of Go, if the users cannot reach the owner's
	dataDir       = "data"      // a Jupyter data folder with this installation's kernel
	stagingDir    = "staging"   // unfinished work, renamed into place when whole
	manifestFile  = "gpunb.json"
	lockFile      = "gpunb.lock"
)

const manifestFormat = 1

// manifest records finished work. Each field is set after its step, so an interrupted step runs again.
type manifest struct {
	Format int `json:"format"`
	// Go is the real go command.
	Go string `json:"go,omitempty"`
	// Tools and Library are digests of what GoNB and the library were last built from.
	Tools   string `json:"tools,omitempty"`
	Library string `json:"library,omitempty"`
	// PrivateJupyter says that jupyterDir is complete.
	PrivateJupyter bool `json:"private_jupyter,omitempty"`
	// CheckedJupyter holds the machine's own Jupyter programs that proved new enough: asking one takes a second.
	CheckedJupyter []string `json:"checked_jupyter,omitempty"`
	// SharedJupyter is the folder of the Jupyter that a shared installation found, which its users' PATH may lack.
	SharedJupyter string `json:"shared_jupyter,omitempty"`
	// NVRTCFailed keeps lab and run from waiting for the same failure each time.
	NVRTCFailed bool `json:"nvrtc_failed,omitempty"`
	// Gorgonia is a digest of what the second kernel was set up for, and GorgoniaFailed is like NVRTCFailed.
	Gorgonia       string `json:"gorgonia,omitempty"`
	GorgoniaFailed bool   `json:"gorgonia_failed,omitempty"`
	// KernelEntry is the kernel.json in the user's Jupyter data folder.
	KernelEntry string `json:"kernel_entry,omitempty"`
	// LessonsDir is where lessons go, and Lessons holds the digest of each as it was copied, by path.
	LessonsDir string            `json:"lessons_dir,omitempty"`
	Lessons    map[string]string `json:"lessons,omitempty"`
}

// home is an installation's folder, which need not exist yet.
type home struct {
	dir      string
	manifest manifest
	// cellEnv is added to Go's environment for all that is built as a cell is.
	cellEnv []string
}

func findHome() (*home, error) {
	if dir := sharedHomeOfCommand(); dir != "" && os.Getenv("GPUNB_HOME") == "" {
		if err := usePrefix(dir); err != nil {
			return nil, err
		}
	}
	dir, err := userdir.Home()
	if err != nil {
		return nil, err
	}
	if strings.ContainsRune(dir, filepath.ListSeparator) {
		return nil, fmt.Errorf("%s cannot go on PATH, since it holds a colon; set GPUNB_HOME to another folder", dir)
	}
	return &home{dir: dir}, nil
}

func (h *home) path(parts ...string) string {
	return filepath.Join(h.dir, filepath.Join(parts...))
}

// load reads the manifest. A missing or damaged one counts as empty, which makes every step run again.
func (h *home) load() error {
	h.manifest = manifest{Format: manifestFormat}
	data, err := os.ReadFile(h.path(manifestFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var stored manifest
	damaged := json.Unmarshal(data, &stored) != nil
	if stored.Format > manifestFormat {
		return fmt.Errorf("%s was installed by a newer gpunb (format %d, and this one reads %d); use %s",
			h.dir, stored.Format, manifestFormat, h.path(binDir, "gpunb"))
	}
	if !damaged && stored.Format == manifestFormat {
		h.manifest = stored
	}
	return nil
}

func (h *home) save() error {
	return writeJSON(h.path(manifestFile), h.manifest)
}

// lock waits until no other process is changing the installation, and loads its manifest.
func (h *home) lock(ctx context.Context, report progress) (unlock func(), err error) {
	if err := h.mark(); errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return nil, fmt.Errorf("%w; set GPUNB_HOME to a folder that you can write", err)
	} else if err != nil {
		return nil, err
	}
	lock := flock.New(h.path(lockFile))
	held, err := lock.TryLock()
	if err == nil && !held {
		err = report.step("Waiting for another gpunb that is installing", func() error {
			_, err := lock.TryLockContext(ctx, 100*time.Millisecond)
			return err
		})
	}
	if errors.Is(err, fs.ErrPermission) && h.shared() {
		return nil, fmt.Errorf("%w; only its owner can change a shared installation", err)
	} else if err != nil {
		return nil, err
	}
	if err := h.load(); err != nil {
		_ = lock.Close()
		return nil, err
	}
	return func() {
		h.dropUnusedClaims()
		_ = lock.Close()
	}, nil
}
