package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gpunb/gpunb/install/internal/proc"
	"github.com/gpunb/gpunb/internal/nvrtc"
)

// This file makes an installation that all users of a machine share. guest.go is their side of it.

// sharedMark, in claimsDir, says that only "gpunb install --prefix" may change the installation.
const sharedMark = "shared"

func (h *home) shared() bool { return exists(h.path(claimsDir, sharedMark)) }

// usePrefix makes dir the installation for the rest of this process.
func usePrefix(dir string) error {
	if dir == "" {
		return errors.New("it needs a folder")
	}
	return os.Setenv("GPUNB_HOME", dir)
}

// installShared makes or repairs the installation for all users, and changes nothing of the present user's Jupyter.
func installShared(ctx context.Context, out io.Writer) error {
	syscall.Umask(0o022)
	in, err := ensure(ctx, out, plan{jupyter: nbclient, repair: true, share: true})
	if err != nil {
		return err
	}
	command := shellQuote(in.path(binDir, "gpunb"))
	in.say("Installed for all users in %s.\n  Each of them runs: %s lab\n  Or, for a Jupyter of their own: %s install",
		in.dir, command, command)
	if closed := closedFolder(in.dir); closed != "" {
		in.say("Notice: not every user may enter %s. Open it to your users, or install elsewhere.", closed)
	}
	if _, err := in.findGopls(); err != nil {
		in.say("Building gopls, for Tab completion. That takes some minutes, and notebooks work meanwhile.")
		in.provideGopls(ctx)
	}
	return nil
}

// markShared refuses to take over an installation that is one user's.
func (h *home) markShared() error {
	if h.installed() && !h.shared() {
		return fmt.Errorf("%s is one user's installation; give --prefix a new or empty folder", h.dir)
	}
	if err := h.writeClaim(sharedMark); err != nil {
		return fmt.Errorf("%w; give --prefix a folder that you can write", err)
	}
	return nil
}

// closedFolder returns a folder on the way to path that is closed to other users, or "".
func closedFolder(path string) string {
	target, _ := filepath.EvalSymlinks(path)
	for _, dir := range []string{path, target} {
		for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if info, err := os.Stat(dir); err == nil && info.IsDir() && info.Mode()&0o001 == 0 {
				return dir
			}
		}
	}
	return ""
}

// shareGo copies a toolchain that other users cannot reach, and has cells built with the installation's own caches.
func (in *installer) shareGo(ctx context.Context) error {
	if err := errors.Join(in.claim(modulesDir), in.claim(builtDir)); err != nil {
		return err
	}
	if root := filepath.Join(in.manifest.Go, "..", ".."); closedFolder(root) != "" && root != in.path(goDir) {
		if err := in.copyGo(root); err != nil {
			return err
		}
		in.manifest.Go = in.path(goDir, "bin", "go")
	}
	answer, err := proc.Output(goCommand(ctx, in.manifest.Go, in.source, "env", "GOMODCACHE", "GOPROXY"))
	if err != nil {
		return err
	}
	// The owner's modules come first, so that no network is needed where an installation for one user needs none.
	modules, proxies, _ := strings.Cut(answer, "\n")
	own := url.URL{Scheme: "file", Path: filepath.Join(modules, "cache", "download")}
	in.cellEnv = []string{
		"GOMODCACHE=" + in.path(modulesDir), "GOCACHE=" + in.path(builtDir),
		"GOPROXY=" + strings.ReplaceAll(own.String(), ",", "%2C") + "," + proxies, "GOFLAGS=-modcacherw",
	}
	return nil
}

func (in *installer) copyGo(root string) error {
	if version, _ := os.ReadFile(in.path(goDir, "VERSION")); strings.HasPrefix(string(version), in.goVersion+"\n") {
		return nil
	}
	return in.step("Copying Go, since other users cannot reach "+root, func() error {
		return in.replaceOwned(goDir, func(staged string) error { return os.CopyFS(staged, os.DirFS(root)) })
	})
}

// shareNVRTC copies in the NVRTC that the owner's environment leads to, since the users' will not.
func (in *installer) shareNVRTC(context.Context) error {
	library, err := nvrtc.Find(machineTarget())
	if err != nil {
		return nil // provideNVRTC has given notice
	}
	own, _ := filepath.EvalSymlinks(in.path(nvrtcDir))
	if own != "" && strings.HasPrefix(library.Path, own+"/") {
		return nil
	}
	files := []string{library.Path}
	if builtins := filepath.Join(filepath.Dir(library.Path), "libnvrtc-builtins.so."+library.Version.String()); exists(builtins) {
		files = append(files, builtins)
	}
	return in.replaceOwned(nvrtcDir, func(staged string) error {
		for _, file := range files {
			data, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			if err := writeFile(filepath.Join(staged, filepath.Base(file)), data, 0o755); err != nil {
				return err
			}
		}
		return nil
	})
}

// openToAll lets all users read what gpunb made, and only the owner write it. Package managers set modes of their own.
func (in *installer) openToAll(context.Context) error {
	// Go drops what has not been used for five days, and goes by the dates of these files in the users' caches too.
	never := time.Now().AddDate(10, 0, 0)
	for _, dir := range wholeDirs {
		if !in.owns(dir) || !exists(in.path(dir)) {
			continue
		}
		err := filepath.WalkDir(in.path(dir), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.Type() == fs.ModeSymlink {
				return err
			}
			if dir == builtDir && !entry.IsDir() {
				err = os.Chtimes(path, never, never)
			}
			return errors.Join(err, openFile(path))
		})
		if err != nil {
			return err
		}
	}
	return openFile(in.dir)
}

func openFile(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if info.Mode()&0o100 != 0 {
		mode = 0o755
	}
	if info.Mode().Perm() == mode {
		return nil
	}
	return os.Chmod(path, mode)
}
