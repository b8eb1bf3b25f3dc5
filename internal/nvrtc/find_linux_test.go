package nvrtc

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/fault"
)

// touch makes empty files. None of them can be loaded, so a test that finds one shows that Find did not try.
func touch(t *testing.T, dir string, names ...string) {
	t.Helper()
	for _, name := range names {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func wantUnavailable(t *testing.T, err error, phrases ...string) {
	t.Helper()
	if !errors.Is(err, fault.ErrUnavailable) {
		t.Fatalf("got %v, want ErrUnavailable", err)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q lacks %q", err, phrase)
		}
	}
}

func TestFindReadsEachLayout(t *testing.T) {
	for name, test := range map[string]struct {
		files []string
		want  Version
	}{
		"folder":       {[]string{"libnvrtc.so.12.4.127"}, Version{12, 4}},
		"conda":        {[]string{"lib/libnvrtc.so.13.0.88", "lib/libnvrtc.alt.so.13.1.1"}, Version{13, 0}},
		"toolkit":      {[]string{"lib64/libnvrtc.so.12.10.1", "lib64/libnvrtc.so.12.9.86"}, Version{12, 10}},
		"wheel for 12": {[]string{"nvidia/cuda_nvrtc/lib/libnvrtc.so.12", "nvidia/cuda_nvrtc/lib/libnvrtc-builtins.so.12.6"}, Version{12, 6}},
		"wheel for 13": {[]string{"nvidia/cu13/lib/libnvrtc.so.13", "nvidia/cu13/lib/libnvrtc-builtins.so.13.1"}, Version{13, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "my [old] files")
			touch(t, dir, test.files...)
			t.Setenv("GPUNB_NVRTC", dir)
			got, err := Find(Target{})
			if err != nil || got.Version != test.want || !strings.HasSuffix(got.Path, test.files[0]) {
				t.Fatalf("got %+v, %v; want %s at %s", got, err, test.want, test.files[0])
			}
			if again, _ := Find(Target{}); again != got {
				t.Error("a second Find searched again")
			}
		})
	}
}

func TestFindTriesPlacesInOrder(t *testing.T) {
	root := t.TempDir()
	t.Setenv("HOME", root)
	variables := []string{"GPUNB_HOME", "CONDA_PREFIX", "VIRTUAL_ENV", "PATH", "CUDA_HOME", "LD_LIBRARY_PATH"}
	files := []string{
		"GPUNB_HOME/nvrtc/lib/libnvrtc.so.12.1.0",
		"CONDA_PREFIX/lib/libnvrtc.so.12.2.0",
		"VIRTUAL_ENV/lib/python3.12/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12.2.0",
		"lib/python3.11/dist-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12.1.0",
		"CUDA_HOME/lib64/libnvrtc.so.12.5.0",
		"LD_LIBRARY_PATH/libnvrtc.so.12.6.0",
	}
	for _, variable := range variables {
		t.Setenv(variable, filepath.Join(root, variable))
	}
	touch(t, root, append(files, "PATH/python3")...)

	// The machine's own copies must not count.
	places := usualPlaces()
	for i, p := range places {
		places[i].folders = func() (folders []string) {
			for _, folder := range p.folders() {
				if strings.HasPrefix(folder, root) {
					folders = append(folders, folder)
				}
			}
			return folders
		}
	}
	for _, file := range files {
		got, err := findAmong(places, Target{})
		if err != nil || !strings.HasSuffix(got.Path, file) {
			t.Fatalf("got %+v, %v; want %s", got, err, file)
		}
		if err := os.Remove(got.Path); err != nil {
			t.Fatal(err)
		}
	}
	_, err := findAmong(places, Target{})
	wantUnavailable(t, err, "gpunb install", "GPUNB_NVRTC", filepath.Join(root, "GPUNB_HOME", "nvrtc"), "CUDA_HOME")
}

func TestFindMatchesTheDriverAndTheCard(t *testing.T) {
	for name, test := range map[string]struct {
		versions []string
		target   Target
		want     string
		refusal  []string
	}{
		"newer minor than the driver": {versions: []string{"12.9"}, target: Target{75, 12020}, want: "12.9"},
		"older major than the driver": {versions: []string{"12.0"}, target: Target{90, 13000}, want: "12.0"},
		"newest of two":               {versions: []string{"12.4", "13.0"}, target: Target{90, 13000}, want: "13.0"},
		"passes over one too new":     {versions: []string{"12.4", "13.0"}, target: Target{90, 12040}, want: "12.4"},
		"passes over a dropped card":  {versions: []string{"12.4", "13.0"}, target: Target{70, 13000}, want: "12.4"},

		"newer major":  {versions: []string{"13.0"}, target: Target{75, 12040}, refusal: []string{"13.0", "12.4", "update the driver"}},
		"dropped card": {versions: []string{"13.0"}, target: Target{61, 13000}, refusal: []string{"13.0", "sm_61", "12.x"}},
		"new card":     {versions: []string{"12.4"}, target: Target{120, 12080}, refusal: []string{"12.4", "sm_120", "12.8 or later"}},
		"unknown card": {versions: []string{"13.0"}, target: Target{150, 14010}, refusal: []string{"13.0", "sm_150", "14.1 or later"}},
		"ancient card": {versions: []string{"12.0"}, target: Target{35, 12000}, refusal: []string{"sm_35", "GPUNB_DEVICE=cpu"}},
		"old driver":   {versions: []string{"12.0"}, target: Target{75, 11040}, refusal: []string{"11.4", "update the driver"}},
		"old NVRTC":    {versions: []string{"11.8"}, refusal: []string{"11.8", "12.0 or later"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for _, version := range test.versions {
				touch(t, dir, "libnvrtc.so."+version+".1")
			}
			got, err := findAt(dir, test.target)
			if test.refusal != nil {
				wantUnavailable(t, err, test.refusal...)
			} else if err != nil || got.Version.String() != test.want {
				t.Errorf("got %+v, %v; want %s", got, err, test.want)
			}
		})
	}
}

func TestBadOverrideIsAnError(t *testing.T) {
	dir := t.TempDir()
	touch(t, dir, "notes.txt")
	for path, phrase := range map[string]string{
		filepath.Join(dir, "absent"):    "no such file",
		dir:                             "holds no libnvrtc.so",
		filepath.Join(dir, "notes.txt"): "does not load",
	} {
		t.Setenv("GPUNB_NVRTC", path)
		_, err := Find(Target{})
		wantUnavailable(t, err, "GPUNB_NVRTC", path, phrase)
	}
}
