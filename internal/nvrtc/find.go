package nvrtc

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gpunb/gpunb/internal/fault"
)

// Library is one copy of NVRTC on this machine. It is loaded when it first compiles.
type Library struct {
	Path    string
	Version Version

	identity string
	load     func() (*functions, error)
}

// Identity returns text that changes when the library's file does, for cache keys.
func (l *Library) Identity() string { return l.identity }

type search struct {
	target   Target
	override string
}

var found = struct {
	sync.Mutex
	libraries map[search]*Library
}{libraries: map[search]*Library{}}

// Find returns the first NVRTC that suits t. It reads file names and does not load the library, unless
// they leave its version or its support for the card open. Its errors are fault.ErrUnavailable.
func Find(t Target) (*Library, error) {
	s := search{t, os.Getenv("GPUNB_NVRTC")}
	found.Lock()
	defer found.Unlock()
	if l := found.libraries[s]; l != nil {
		return l, nil
	}
	l, err := s.run()
	if err == nil { // a failure is not remembered, since an install may follow it
		found.libraries[s] = l
	}
	return l, err
}

func (s search) run() (*Library, error) {
	if runtime.GOOS == "darwin" {
		return nil, fault.New(fault.ErrUnavailable,
			"NVIDIA makes no NVRTC for macOS, so CUDA source cannot be compiled here: use Linux, or a Linux container")
	}
	if s.override != "" {
		return findAt(s.override, s.target)
	}
	return findAmong(usualPlaces(), s.target)
}

// findAt looks only at the file or folder that GPUNB_NVRTC names.
func findAt(path string, t Target) (*Library, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fault.New(fault.ErrUnavailable,
			"GPUNB_NVRTC cannot be used (%v): set it to libnvrtc.so or its folder, or unset it", err)
	}
	files := []string{path}
	if info.IsDir() {
		files = librariesIn(foldersUnder(path))
	}
	l, objections := firstSuitable(files, t)
	switch {
	case l != nil:
		return l, nil
	case len(objections) > 0:
		return nil, fault.New(fault.ErrUnavailable, "%s\nGPUNB_NVRTC is set, so no other place was tried.",
			strings.Join(objections, "\n"))
	}
	return nil, fault.New(fault.ErrUnavailable,
		"GPUNB_NVRTC is %s, which holds no libnvrtc.so: set it to that file or its folder, or unset it", path)
}

func findAmong(places []place, t Target) (*Library, error) {
	var objections, names []string
	for _, p := range places {
		l, rejected := firstSuitable(librariesIn(p.folders()), t)
		if l != nil {
			return l, nil
		}
		for _, objection := range rejected {
			if !slices.Contains(objections, objection) {
				objections = append(objections, objection)
			}
		}
		names = append(names, p.name)
	}
	if len(objections) > 0 {
		return nil, fault.New(fault.ErrUnavailable, "%s", strings.Join(objections, "\n"))
	}
	return nil, fault.New(fault.ErrUnavailable,
		"NVRTC, the CUDA compiler, was not found: run `gpunb install`, or set GPUNB_NVRTC to libnvrtc.so or its folder\n"+
			"Looked in: %s.", strings.Join(names, "; "))
}

// firstSuitable returns the newest of files that suits t, or else what is wrong with each.
func firstSuitable(files []string, t Target) (_ *Library, objections []string) {
	var libraries []*Library
	for _, file := range files {
		l, err := identify(file)
		if err != nil {
			objections = append(objections, fault.In("", err).Message)
			continue
		}
		libraries = append(libraries, l)
	}
	slices.SortStableFunc(libraries, func(a, b *Library) int { return b.Version.compare(a.Version) })
	for _, l := range libraries {
		objection := l.objection(t)
		if objection == "" {
			return l, nil
		}
		objections = append(objections, fmt.Sprintf("%s (found %s)", objection, l.Path))
	}
	return nil, objections
}

// librariesIn returns the distinct files behind the libnvrtc.so* names in folders.
func librariesIn(folders []string) []string {
	var files []string
	for _, folder := range folders {
		for _, link := range entriesStarting(folder, "libnvrtc.so") {
			file, err := filepath.EvalSymlinks(link)
			// A toolkit's stubs satisfy the linker and compile nothing.
			if err == nil && filepath.Base(filepath.Dir(file)) != "stubs" && !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files
}

func identify(path string) (*Library, error) {
	file, err := filepath.Abs(path)
	if err == nil {
		file, err = filepath.EvalSymlinks(file)
	}
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(file)
	if err != nil {
		return nil, err
	}
	l := &Library{Path: file, identity: fmt.Sprint(file, " ", info.Size(), info.ModTime().UnixNano())}
	l.load = sync.OnceValues(func() (*functions, error) { return open(file) })
	if version, ok := versionFromNames(file); ok {
		l.Version = version
		return l, nil
	}
	f, err := l.load()
	if err != nil {
		return nil, err
	}
	l.Version = f.release()
	return l, nil
}

const builtinsPrefix = "libnvrtc-builtins.so."

// versionFromNames reads the version from the library's name or, as pip's files carry only the major
// version, from that of the built-ins library beside it.
func versionFromNames(file string) (Version, bool) {
	if version, ok := versionInName(file); ok {
		return version, true
	}
	var versions []Version
	for _, builtins := range entriesStarting(filepath.Dir(file), builtinsPrefix) {
		if v, ok := versionInName(builtins); ok && strings.HasSuffix(file, ".so."+strconv.Itoa(v.Major)) {
			versions = append(versions, v)
		}
	}
	if versions = slices.Compact(versions); len(versions) != 1 {
		return Version{}, false
	}
	return versions[0], true
}

func versionInName(file string) (v Version, ok bool) {
	_, numbers, _ := strings.Cut(filepath.Base(file), ".so.")
	_, err := fmt.Sscanf(numbers, "%d.%d", &v.Major, &v.Minor)
	return v, err == nil
}
