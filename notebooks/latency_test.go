package notebooks_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gpunb/gpunb/internal/notebooktest"
)

// Each cell differs from the last by a number, as after an edit, and ends by printing the time.
const (
	helloCell = `import ("fmt"; "time")
%%%%
fmt.Println("hello", %d)
fmt.Println(time.Now().UnixNano())`

	arrayCell = `import ("fmt"; "time"; "github.com/gpunb/gpunb/gpunb")
%%%%
gpunb.Show(gpunb.Random[float32](1024, %d))
fmt.Println(time.Now().UnixNano())`
)

// BenchmarkEditedCell compares, in one kernel and in turns, a cell that shows an array with one that says hello.
// A cell's time runs from the end of the cell before it to its own, so it covers Jupyter, the build and the run.
func BenchmarkEditedCell(b *testing.B) {
	const warmUp, pairs = 2, 15
	site := notebooktest.Shared(b)
	var cells []string
	for i := range warmUp + pairs {
		cells = append(cells, fmt.Sprintf(helloCell, i), fmt.Sprintf(arrayCell, i))
	}
	var hello, array []time.Duration
	for b.Loop() {
		ran := site.RunCells(b, []string{"GPUNB_DEVICE=cpu"}, cells...).RequireSuccess(b).Cells
		for i := 2 * warmUp; i < len(ran); i += 2 {
			if ran[i+1].HTML == "" {
				b.Fatalf("cell %d showed no array", i+2)
			}
			hello = append(hello, endOf(b, ran[i]).Sub(endOf(b, ran[i-1])))
			array = append(array, endOf(b, ran[i+1]).Sub(endOf(b, ran[i])))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*median(hello).Seconds(), "ms/hello")
	b.ReportMetric(1000*median(array).Seconds(), "ms/array")
	b.ReportMetric(median(array).Seconds()/median(hello).Seconds(), "array/hello")
}

func endOf(b *testing.B, cell notebooktest.Cell) time.Time {
	b.Helper()
	printed := strings.TrimSpace(cell.Stdout)
	nanoseconds, err := strconv.ParseInt(printed[strings.LastIndex(printed, "\n")+1:], 10, 64)
	if err != nil {
		b.Fatal(err)
	}
	return time.Unix(0, nanoseconds)
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}
