package gpunb

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/units"
)

// String returns the time on the device, the device's name, and the other times that are not zero.
func (t Timing) String() string {
	var others []string
	for _, part := range t.parts()[1:] {
		others = append(others, part.name+" "+units.Duration(part.took))
	}
	return fmt.Sprintf("%s %s (%s)", units.Duration(t.Device), t.where(), strings.Join(others, ", "))
}

// Display draws the time on the device, with bars that set it beside copying, compiling and the wall clock.
func (t Timing) Display() (html, text string) {
	var bars display.Table
	longest := max(t.Device, t.Transfer, t.Compile, t.Wall, 1)
	for _, part := range t.parts() {
		bars.Rows = append(bars.Rows, []display.Cell{
			{Text: part.name},
			{Text: units.Duration(part.took), Bar: float64(max(part.took, 1)) / float64(longest)},
		})
	}
	return display.Card(display.Neutral, units.Duration(t.Device), t.where(), bars.Block()).HTML, t.String()
}

type timingPart struct {
	name string
	took time.Duration
}

func (t Timing) parts() []timingPart {
	parts := []timingPart{{"computing", t.Device}}
	if t.Transfer != 0 {
		parts = append(parts, timingPart{"copying", t.Transfer})
	}
	if t.Compile != 0 {
		parts = append(parts, timingPart{"compiling", t.Compile})
	}
	return append(parts, timingPart{"wall clock", t.Wall})
}

func (t Timing) where() string {
	if t.On == nil {
		return "on no device"
	}
	if t.Simulated {
		return "in the simulator on the CPU, not a GPU's time"
	}
	return "on " + t.On.Name()
}

// String returns the text of [Environment.Display].
func (e Environment) String() string { return e.card().Text }

// Display draws a card with the device and the versions in use, and the reason for whatever is missing.
func (e Environment) Display() (html, text string) { return bothForms(e.card()) }

func (e Environment) card() display.Block {
	title, tone := "no device", display.Notice
	var facts []string
	if e.Device != nil {
		title = e.Device.String()
		if e.Device.IsGPU() {
			tone, facts = display.Good, gpuFacts(e.Device.Properties())
		}
	}
	facts = append(facts,
		"No GPU", reasonOf(e.NoGPU),
		"CUDA driver", e.Driver,
		"Called through", e.binding,
		"NVRTC", e.NVRTC,
		"No NVRTC", reasonOf(e.NoNVRTC),
		"Go", e.Go)
	return display.Card(tone, title, "", display.Facts(facts...))
}

func gpuFacts(p Properties) []string {
	memory := units.Bytes(p.MemoryBytes)
	if p.Bandwidth > 0 {
		memory += " at " + units.Bandwidth(p.Bandwidth)
	}
	return []string{
		"Compute capability", p.ComputeCapability,
		"Multiprocessors", fmt.Sprintf("%d, each with up to %s", p.Processors, units.Plural(p.MaxThreadsPerProcessor, "thread")),
		"Memory", memory,
		"L2 cache", units.Bytes(p.L2Bytes),
		"Largest block", units.Plural(p.MaxThreadsPerBlock, "thread") + ", " + units.Bytes(p.MaxSharedBytes) + " shared",
	}
}

func reasonOf(err error) string {
	if err == nil {
		return ""
	}
	return strings.TrimPrefix(err.Error(), "gpunb: ")
}

// String returns the launch's shape in words: "4 blocks of 256 threads".
func (c Config) String() string {
	text := describeDim(c.Grid, "block") + " of " + describeDim(c.Block, "thread")
	if c.SharedBytes != 0 {
		text += ", each with " + units.Bytes(c.SharedBytes) + " of dynamic shared memory"
	}
	return text
}

// Display draws the launch's shape, its total of threads, and which threads fall to which block.
func (c Config) Display() (html, text string) {
	const warp = 32
	perBlock := countInDim(c.Block)
	total := countInDim(c.Grid) * perBlock
	subtitle := fmt.Sprintf("%.3g threads in all", total)
	if math.Abs(total) <= 1<<53 {
		subtitle = units.Plural(int(total), "thread") + " in all"
	}
	var body []display.Block
	if total > 0 && total == float64(c.Grid.X)*float64(c.Block.X) {
		body = append(body, c.threadRanges())
	}
	if used := int(math.Mod(perBlock, warp)); used > 0 {
		body = append(body, display.Note(fmt.Sprintf("The last warp of each block uses %d of its %d lanes.", used, warp)))
	}
	return bothForms(display.Card(display.Neutral, c.String(), subtitle, body...))
}

// threadRanges tabulates the global indices in the first and last blocks of a one-dimensional launch.
func (c Config) threadRanges() display.Block {
	const leading = 4
	blocks, threads := []display.Cell{{Text: "block"}}, []display.Cell{{Text: "threads"}}
	for block := 0; block < c.Grid.X; block++ {
		if block == leading && c.Grid.X > leading+2 {
			blocks, threads = append(blocks, display.Cell{Text: "…"}), append(threads, display.Cell{Text: "…"})
			block = c.Grid.X - 1
		}
		blocks = append(blocks, display.Cell{Text: strconv.Itoa(block)})
		threads = append(threads, display.Cell{Text: fmt.Sprintf("%d–%d", block*c.Block.X, (block+1)*c.Block.X-1)})
	}
	return display.Table{Rows: [][]display.Cell{blocks, threads}, Numeric: true}.Block()
}

// countInDim is a float, since the largest launch has more threads than an int can count.
func countInDim(d Dim) float64 {
	return float64(d.X) * float64(max(d.Y, 1)) * float64(max(d.Z, 1))
}

func describeDim(d Dim, noun string) string {
	switch {
	case d.Z != 0 && d.Z != 1:
		return fmt.Sprintf("%s × %s × %s %ss", units.Count(d.X), units.Count(max(d.Y, 1)), units.Count(d.Z), noun)
	case d.Y != 0 && d.Y != 1:
		return fmt.Sprintf("%s × %s %ss", units.Count(d.X), units.Count(d.Y), noun)
	default:
		return units.Plural(d.X, noun)
	}
}
