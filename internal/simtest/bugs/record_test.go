package bugs

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/report"
)

var record = flag.Bool("record", false, "run compute-sanitizer on a GPU, and rewrite "+outcomesFile)

const (
	outcomesFile = "testdata/sanitizer.csv"
	notRun       = "not run"
)

// check is one tool on one build. The padding keeps an overflow from landing in the next allocation.
type check struct{ name, build, options string }

var checks = []check{
	{"memcheck", "-lineinfo", "--tool memcheck --padding 4096"},
	{"racecheck", "-lineinfo", "--tool racecheck"},
	{"initcheck", "-lineinfo", "--tool initcheck"},
	{"synccheck", "-lineinfo", "--tool synccheck"},
	{"memcheck -G", "-G", "--tool memcheck --padding 4096"},
	{"racecheck -G", "-G", "--tool racecheck"},
}

// job is one process under the sanitizer.
type job struct {
	check
	bugs   []*bug
	twins  bool
	output string
}

// planJobs gives a process of its own to each kernel that may fault, since a fault ends a process's use of the GPU.
func planJobs(bugs []*bug) (jobs []*job) {
	for _, c := range checks {
		harmless := &job{check: c}
		jobs = append(jobs, &job{check: c, bugs: bugs, twins: true}, harmless)
		for _, b := range bugs {
			switch kind := b.kind(); {
			case kind == report.Hang:
			case kind == report.Race || kind == report.Uninitialized:
				harmless.bugs = append(harmless.bugs, b)
			// Unoptimised, a divergent barrier may never end.
			case c.build != "-G" || c.name == "memcheck -G" && kind != report.DivergentBarrier:
				jobs = append(jobs, &job{check: c, bugs: []*bug{b}})
			}
		}
	}
	return jobs
}

func (j *job) run(t *testing.T) {
	var names []string
	for _, b := range j.bugs {
		names = append(names, b.kernel)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	args := append(strings.Fields(j.options), "--print-limit", "0", "--show-backtrace", "device", "--report-api-errors", "no",
		os.Args[0], "-test.run=^TestRecord$", "-test.timeout=40s",
		"-launch="+strings.Join(names, ","), "-build="+j.build, fmt.Sprint("-twins=", j.twins))
	// A kernel's fault fails the process, so only the output tells whether the run was sound.
	output, err := exec.CommandContext(ctx, "compute-sanitizer", args...).CombinedOutput()
	j.output = string(output)
	t.Logf("%s, twins %v, %v:\n%s", j.name, j.twins, names, output)
	if strings.Count(j.output, launchEnded) != len(names) || !strings.Contains(j.output, "SUMMARY") {
		t.Errorf("%s did not get through %v: %v", j.name, names, err)
	}
}

// outcome is "reported" if the tool names the kernel or its assertion, "fault" if the launch failed without that, and otherwise "silent".
func (j *job) outcome(kernel string) string {
	switch {
	case regexp.MustCompile(`(?m)^=========.* (Warp assert|` + kernel + `\()`).MatchString(j.output):
		return "reported"
	case !strings.Contains(j.output, launchEnded+kernel+" <nil>"):
		return "fault"
	}
	return "silent"
}

func TestRecord(t *testing.T) {
	bugs := loadBugs(t)
	if *launchNames != "" {
		launchExactly(t, bugs)
		return
	}
	if !*record {
		t.Skip("this runs with -record")
	}
	version, err := exec.CommandContext(t.Context(), "compute-sanitizer", "--version").Output()
	if err != nil {
		t.Fatal(err)
	}
	jobs, queue := planJobs(bugs), make(chan *job)
	var workers sync.WaitGroup
	for range runtime.NumCPU() {
		workers.Go(func() {
			for j := range queue {
				j.run(t)
			}
		})
	}
	for _, j := range jobs {
		queue <- j
	}
	close(queue)
	workers.Wait()
	if t.Failed() {
		return
	}
	_, release, _ := strings.Cut(strings.TrimSpace(string(version)), "Version ")
	heading := fmt.Sprintf("# compute-sanitizer %s, %s\n", release, gpunb.Default().Name())
	if err := os.WriteFile(outcomesFile, []byte(heading+tabulate(bugs, jobs)), 0o644); err != nil {
		t.Fatal(err)
	}
}

func tabulate(bugs []*bug, jobs []*job) string {
	header := []string{"bug", "version"}
	for _, c := range checks {
		header = append(header, c.name)
	}
	rows := []string{strings.Join(header, ",")}
	for _, b := range bugs {
		buggy, twin := []string{b.kernel, "buggy"}, []string{b.kernel, "twin"}
		for _, c := range checks {
			outcome := notRun
			for _, j := range jobs {
				switch {
				case j.check != c || !slices.Contains(j.bugs, b):
				case j.twins:
					twin = append(twin, j.outcome(b.twin))
				default:
					outcome = j.outcome(b.kernel)
				}
			}
			buggy = append(buggy, outcome)
		}
		rows = append(rows, strings.Join(buggy, ","), strings.Join(twin, ","))
	}
	return strings.Join(rows, "\n") + "\n"
}
