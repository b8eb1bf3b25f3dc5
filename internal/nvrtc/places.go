package nvrtc

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/userdir"
)

// A place is one kind of installation. Its folders are listed only if the places before it had nothing.
type place struct {
	name    string
	folders func() []string
}

func usualPlaces() []place {
	var places []place
	if dir, err := userdir.NVRTC(); err == nil {
		places = append(places, place{dir, func() []string { return foldersUnder(dir) }})
	}
	return append(places,
		place{"the active conda environment", func() []string { return foldersUnder(os.Getenv("CONDA_PREFIX")) }},
		place{"Python's packages", pipFolders},
		place{"CUDA_HOME and CUDA_PATH", func() []string {
			return foldersUnder(os.Getenv("CUDA_HOME"), os.Getenv("CUDA_PATH"))
		}},
		place{"/usr/local/cuda* and /opt/cuda", func() []string {
			return foldersUnder(append(entriesStarting("/usr/local", "cuda"), "/opt/cuda")...)
		}},
		place{"LD_LIBRARY_PATH", func() []string { return absolutePaths("LD_LIBRARY_PATH") }},
		place{"the system's libraries", func() []string {
			return []string{
				"/usr/local/lib", "/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64", "/usr/lib",
			}
		}},
	)
}

// foldersUnder returns where NVRTC would be if a root were a library folder, a conda prefix, a toolkit
// or a folder of Python packages.
func foldersUnder(roots ...string) []string {
	var folders []string
	for _, root := range roots {
		if root != "" {
			folders = append(folders, root, filepath.Join(root, "lib"), filepath.Join(root, "lib64"))
			folders = append(folders, wheelFolders(root)...)
		}
	}
	return folders
}

// wheelFolders covers both nvidia/cuda_nvrtc/lib and nvidia/cu13/lib.
func wheelFolders(packages string) []string {
	folders := entriesStarting(filepath.Join(packages, "nvidia"), "cu")
	for i, folder := range folders {
		folders[i] = filepath.Join(folder, "lib")
	}
	return folders
}

// pipFolders works from the layout of Python's prefixes, as asking Python would cost every cell its start-up.
func pipFolders() []string {
	prefixes := []string{os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX"), pythonPrefix()}
	if home, err := os.UserHomeDir(); err == nil {
		prefixes = append(prefixes, filepath.Join(home, ".local"))
	}
	var folders []string
	for _, prefix := range append(prefixes, "/usr/local", "/usr") {
		if prefix == "" {
			continue
		}
		for _, python := range entriesStarting(filepath.Join(prefix, "lib"), "python3") {
			folders = append(folders, wheelFolders(filepath.Join(python, "site-packages"))...)
			folders = append(folders, wheelFolders(filepath.Join(python, "dist-packages"))...)
		}
	}
	return folders
}

func pythonPrefix() string {
	for _, bin := range absolutePaths("PATH") {
		for _, name := range []string{"python3", "python"} {
			if _, err := os.Stat(filepath.Join(bin, name)); err == nil {
				return filepath.Dir(filepath.Clean(bin))
			}
		}
	}
	return ""
}

// absolutePaths leaves out relative entries, so that no library is loaded from the folder of a downloaded notebook.
func absolutePaths(variable string) []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv(variable)), func(p string) bool { return !filepath.IsAbs(p) })
}

// entriesStarting is used in place of filepath.Glob, which would misread a folder with brackets in its name.
func entriesStarting(folder, prefix string) []string {
	entries, _ := os.ReadDir(folder) // most of the folders that we try do not exist
	var paths []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}
