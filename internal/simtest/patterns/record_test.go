package patterns

import (
	"encoding/csv"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

var (
	record   = flag.Bool("record", false, "run Nsight Compute on a GPU, and rewrite the counts in testdata")
	profiled = flag.Bool("profiled", false, "launch the kernels, for the profiler that started this process")
)

const (
	patternsFile     = "testdata/patterns.csv"
	arrangementsFile = "testdata/arrangements.csv"
)

// column is a sum of the profiler's metrics.
type column struct {
	name    string
	metrics []string
}

func sum(name, prefix string, operations ...string) column {
	c := column{name: name}
	for _, operation := range operations {
		c.metrics = append(c.metrics, prefix+operation+".sum")
	}
	return c
}

const (
	requests = "l1tex__t_requests_pipe_lsu_mem_global_op_"
	sectors  = "l1tex__t_sectors_pipe_lsu_mem_global_op_"
)

var (
	globalColumns = []column{
		sum("load requests", requests, "ld"), sum("load sectors", sectors, "ld"),
		sum("store requests", requests, "st"), sum("store sectors", sectors, "st"),
		sum("atomic requests", requests, "atom", "red"), sum("atomic sectors", sectors, "atom", "red"),
	}
	sharedColumns = []column{
		sum("shared requests", "smsp__inst_executed_op_shared_", "ld", "st", "atom"),
		sum("wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_", "ld", "st", "atom"),
		sum("bank conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_", "ld", "st", "atom"),
		// The source view has figures of its own. For some accesses of 8 and 16 bytes they differ from the counters above.
		{"source wavefronts", []string{"memory_l1_wavefronts_shared"}},
		{"source ideal", []string{"memory_l1_wavefronts_shared_ideal"}},
	}
)

func TestRecordPatterns(t *testing.T) {
	skipUnlessRecording(t)
	var names []string
	eachPattern(t, func(p pattern, module *gpunb.Module) {
		names = append(names, p.kernel)
		if kernel := module.Kernel(p.kernel); *profiled {
			kernel.Launch(p.shape, p.array(), p.array())
		}
	})
	if *record {
		writeRecord(t, patternsFile, names, slices.Concat(globalColumns, sharedColumns))
	}
}

func TestRecordArrangements(t *testing.T) {
	skipUnlessRecording(t)
	var names []string
	module := compile(t, "arrangements.cu", fmt.Sprint("-DCOUNT=", batchSize))
	for i, b := range drawBatches() {
		names = append(names, b.name(i))
		var slots []int32
		for _, a := range b.arrangements {
			slots = append(slots, a[:]...)
		}
		if kernel := module.Kernel(fmt.Sprintf("arrange<%d,%d>", b.size, b.access)); *profiled {
			kernel.Launch(gpunb.Threads(32, 32), make([]uint32, 32), slots)
		}
	}
	if *record {
		writeRecord(t, arrangementsFile, names, sharedColumns)
	}
}

func skipUnlessRecording(t *testing.T) {
	t.Helper()
	if !*record && !*profiled {
		t.Skip("this runs with -record")
	}
}

// profile runs the current test again under the profiler, and returns each launch's metrics.
func profile(t *testing.T, columns []column) []map[string]string {
	t.Helper()
	var metrics []string
	for _, c := range columns {
		metrics = append(metrics, c.metrics...)
	}
	log := filepath.Join(t.TempDir(), "log")
	output, err := exec.CommandContext(t.Context(), "ncu", "--clock-control", "none", "--metrics", strings.Join(metrics, ","),
		"--csv", "--page", "raw", "--print-units", "base", "--log-file", log,
		os.Args[0], "-test.run=^"+t.Name()+"$", "-profiled").CombinedOutput()
	if err != nil {
		text, _ := os.ReadFile(log)
		t.Fatalf("ncu: %v\n%s\n%.2000s", err, output, text)
	}
	return readTable(t, log, '=')[1:] // the first row has the units
}

func writeRecord(t *testing.T, file string, names []string, columns []column) {
	t.Helper()
	launches := profile(t, columns)
	if len(launches) != len(names) {
		t.Fatalf("the profiler saw %d launches, want %d", len(launches), len(names))
	}
	rows := [][]string{{"launch"}}
	for _, c := range columns {
		rows[0] = append(rows[0], c.name)
	}
	for i, launch := range launches {
		row := []string{names[i]}
		for _, c := range columns {
			total := 0
			for _, metric := range c.metrics {
				total += number(t, launch[metric])
			}
			row = append(row, strconv.Itoa(total))
		}
		rows = append(rows, row)
	}
	version, err := exec.CommandContext(t.Context(), "ncu", "--version").Output()
	if err != nil {
		t.Fatal(err)
	}
	_, release, _ := strings.Cut(strings.TrimSpace(string(version)), "Version ")
	var text strings.Builder
	fmt.Fprintf(&text, "# Nsight Compute %s, %s\n", release, gpunb.Default().Name())
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}

// readRecord returns the counts by launch and column.
func readRecord(t *testing.T, file string) map[string]map[string]int {
	t.Helper()
	recorded := map[string]map[string]int{}
	for _, row := range readTable(t, file, '#') {
		counts := map[string]int{}
		for name, cell := range row {
			if name != "launch" {
				counts[name] = number(t, cell)
			}
		}
		recorded[row["launch"]] = counts
	}
	return recorded
}

func readTable(t *testing.T, file string, comment rune) (rows []map[string]string) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(strings.NewReader(string(text)))
	reader.Comment = comment
	lines, err := reader.ReadAll()
	if err != nil || len(lines) < 2 {
		t.Fatalf("%s holds no table (%v):\n%.2000s", file, err, text)
	}
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, name := range lines[0] {
			row[name] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func number(t *testing.T, cell string) int {
	t.Helper()
	n, err := strconv.Atoi(strings.ReplaceAll(cell, ",", ""))
	if err != nil {
		t.Fatal(err)
	}
	return n
}
