package install

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gpunb/gpunb/internal/nvrtc"
)

func TestNVRTCSuitsTheDriverAndTheCard(t *testing.T) {
	const newest12, newest13 = "cuda-nvrtc>=12,<13", "cuda-nvrtc>=13,<14"
	for name, c := range map[string]struct {
		target nvrtc.Target
		want   []string
	}{
		"no GPU":                     {nvrtc.Target{}, []string{newest12}},
		"T4 on a CUDA 12 driver":     {nvrtc.Target{Arch: 75, CUDA: 12040}, []string{newest12}},
		"H100 on a CUDA 13 driver":   {nvrtc.Target{Arch: 90, CUDA: 13000}, []string{newest13, newest12}},
		"V100, which 13 has dropped": {nvrtc.Target{Arch: 70, CUDA: 13000}, []string{newest12}},
		"a CUDA 11 driver":           {nvrtc.Target{Arch: 80, CUDA: 11080}, nil},
	} {
		releases, err := nvrtcReleases(c.target)
		var got []string
		for _, release := range releases {
			got = append(got, release.Conda...)
		}
		if diff := cmp.Diff(c.want, got); diff != "" || (err != nil) != (c.want == nil) {
			t.Errorf("%s: error %v, and (-want +got):\n%s", name, err, diff)
		}
	}
}

// withFakeMicromamba returns an installer for a machine whose only program is a micromamba that runs script, with
// the new prefix in $prefix. The returned function counts its runs.
func withFakeMicromamba(t *testing.T, script string) (in *installer, printed *bytes.Buffer, runs func() int) {
	t.Helper()
	bin, dir := t.TempDir(), filepath.Join(t.TempDir(), "gpunb home")
	script = "#!/bin/sh\nPATH=/usr/bin:/bin prefix=$5\necho >>\"$0.runs\"\n" + script
	must(t, os.WriteFile(filepath.Join(bin, "micromamba"), []byte(script), 0o755))
	for name, value := range map[string]string{
		"PATH": bin, "GPUNB_HOME": dir, "GPUNB_NVRTC": "", "MAMBA_EXE": "", "CONDA_EXE": "",
		"JUPYTER_DATA_DIR": t.TempDir(),
	} {
		t.Setenv(name, value)
	}
	printed = new(bytes.Buffer)
	return &installer{home: &home{dir: dir}, progress: progress{printed}}, printed, func() int {
		lines, _ := os.ReadFile(filepath.Join(bin, "micromamba.runs")) // absent before the first
		return len(lines)
	}
}

func TestJupyterIsFetchedOnceAndOnlyWhenWhole(t *testing.T) {
	in, _, runs := withFakeMicromamba(t, `mkdir -p "$prefix/bin"
for program in jupyter-execute jupyter-lab; do
	printf '#!/bin/sh\necho 4.5.0\n' >"$prefix/bin/$program" && chmod +x "$prefix/bin/$program"
done`)
	// What a killed install left does not count, however well it answers.
	must(t, in.claim(jupyterDir))
	must(t, writeFile(in.path(jupyterDir, "bin", "jupyter-execute"), []byte("#!/bin/sh\necho 9.9\n"), 0o755))
	for _, program := range []jupyterProgram{nbclient, jupyterLab, nbclient} {
		in.plan.jupyter = program
		must(t, in.provideJupyter(t.Context()))
		if want := in.path(jupyterDir, "bin", program.command); in.jupyterPath != want || runs() != 1 {
			t.Errorf("got %s after %d fetches, want %s after 1", in.jupyterPath, runs(), want)
		}
	}
}

func TestNVRTCThatCannotBeFetchedIsANoticeOnce(t *testing.T) {
	in, printed, runs := withFakeMicromamba(t, "echo the network is down; exit 1")
	if _, err := nvrtc.Find(machineTarget()); err == nil || runtime.GOOS != "linux" {
		t.Skip("this machine has an NVRTC of its own, or can have none")
	}
	must(t, in.provideNVRTC(t.Context()))
	notice, tried := printed.String(), runs()
	if !strings.Contains(notice, "Notice: there is no NVRTC") || !strings.Contains(notice, "the network is down") {
		t.Errorf("the notice is:\n%s", notice)
	}
	if err := in.provideNVRTC(t.Context()); err != nil || runs() != tried || printed.String() != notice {
		t.Errorf("it tried again: %v\n%s", err, printed)
	}
}

func TestPathsStayTextInTheScripts(t *testing.T) {
	h := &home{dir: filepath.Join(t.TempDir(), `it's "$HOME" `+"`id` *")}
	h.manifest.Go = h.path("real go")
	must(t, errors.Join(
		h.writeScript("go"),
		h.writeScript("kernel"),
		writeFile(h.manifest.Go, []byte("#!/bin/sh\nprintf '%s|' \"$@\"\n"), 0o755),
		writeFile(h.path(toolsDir, "gonb"), []byte("#!/bin/sh\ngo \"$GPUNB_HOME\" \"$6\"\n"), 0o755),
	))
	got, err := exec.Command(h.kernelSpec(plainKernel).Argv[0], "a b.json").CombinedOutput()
	if want := h.dir + "|a b.json|"; err != nil || string(got) != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func TestAFileInPlaceOfALessonsFolderIsKept(t *testing.T) {
	mine := filepath.Join(t.TempDir(), "recorded")
	must(t, os.WriteFile(mine, []byte("mine"), 0o644))
	in := &installer{home: new(home)}
	if copied, err := in.copyLesson(filepath.Join(mine, "sums.json"), []byte("ours")); copied || err != nil {
		t.Errorf("got %v and %v, want the file passed over", copied, err)
	}
}

func TestLessonsStayOutOfWhatUninstallRemoves(t *testing.T) {
	in := &installer{home: &home{dir: t.TempDir()}}
	in.plan.lessons = in.path(libraryDir, "mine")
	if dir, err := in.chooseLessonsDir(); err == nil || !strings.Contains(err.Error(), "would be removed with the installation") {
		t.Errorf("got %q and %v", dir, err)
	}
}
