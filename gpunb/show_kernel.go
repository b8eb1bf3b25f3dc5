package gpunb

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/units"
)

// String returns the kernel's signature.
func (k *Kernel) String() string { return k.Signature() }

// Display draws the kernel's signature, the registers and memory that it uses, its occupancy at the
// usual block sizes, and its PTX, folded. For a Go function it also draws the CUDA C.
func (k *Kernel) Display() (html, text string) {
	var cuda display.Block
	if k.valid("Show").module.fromGo != nil {
		cuda = display.Stack(display.Caption("CUDA C"), display.Code(strings.TrimSpace(k.Source())))
	}
	return bothForms(k.card(cuda, foldedPTX(k.PTX())))
}

// String returns the names of the module's kernels.
func (m *Module) String() string {
	var names []string
	for _, k := range m.Kernels() {
		names = append(names, k.Name())
	}
	for _, name := range m.overloadedNames() {
		names = append(names, name+" (overloaded)")
	}
	if names == nil {
		return "module with no kernels"
	}
	return "module with " + strings.Join(names, ", ")
}

// Display draws each of [Module.Kernels], and the module's PTX, folded.
func (m *Module) Display() (html, text string) {
	var blocks []display.Block
	for _, k := range m.Kernels() {
		blocks = append(blocks, k.card(display.Block{}, display.Block{}))
	}
	for _, name := range m.overloadedNames() {
		blocks = append(blocks, display.Card(display.Notice, name, "overloaded",
			display.Note("Several kernels have this name. None can be launched until each has a name of its own.")))
	}
	if blocks == nil {
		blocks = append(blocks, display.Caption(m.String()),
			display.Note(`A template becomes a kernel when it is named with its arguments, as in Kernel("sum<float>").`))
	}
	page := display.Stack(blocks...)
	return page.HTML + foldedPTX(m.PTX()).HTML, page.Text
}

// overloadedNames lists the names that [Module.Kernels] leaves out.
func (m *Module) overloadedNames() []string {
	var names []string
	uses := map[string]int{}
	for _, k := range m.program.Kernels {
		if uses[k.Name]++; uses[k.Name] == 2 {
			names = append(names, k.Name)
		}
	}
	return names
}

func (k *Kernel) card(cuda, ptx display.Block) display.Block {
	r := k.Resources()
	var local string
	if r.LocalBytes > 0 {
		local = units.Bytes(r.LocalBytes) + " a thread"
	}
	facts := display.Facts(
		"Registers", strconv.Itoa(r.Registers)+" a thread",
		"Shared memory", units.Bytes(r.SharedBytes)+" a block",
		"Local memory", local,
		"Largest block", units.Plural(r.MaxThreadsPerBlock, "thread"))
	subtitle := "compiled for " + r.Target
	if !k.module.home.IsGPU() {
		subtitle += "; with no GPU, the figures are for a T4"
	}
	return display.Card(display.Neutral, k.Name(), subtitle,
		display.Code(k.Signature()), facts, k.occupancyTable(r.MaxThreadsPerBlock), cuda, ptx)
}

func (k *Kernel) occupancyTable(largestBlock int) display.Block {
	sizes, shares := []display.Cell{{Text: "block size"}}, []display.Cell{{Text: "occupancy"}}
	for threads := min(32, largestBlock); 0 < threads && threads <= largestBlock; threads *= 2 {
		occupancy := k.Occupancy(Config{Grid: Dim{X: 1}, Block: Dim{X: threads}})
		share := display.Cell{Text: fmt.Sprintf("%.0f%%", 100*occupancy)}
		if occupancy >= 1 {
			share.Tone = display.Good
		}
		sizes, shares = append(sizes, display.Cell{Text: strconv.Itoa(threads)}), append(shares, share)
	}
	return display.Table{Rows: [][]display.Cell{sizes, shares}, Numeric: true}.Block()
}

func foldedPTX(ptx string) display.Block {
	ptx = strings.TrimSpace(ptx)
	return display.Folded("PTX, "+units.Plural(strings.Count(ptx, "\n")+1, "line"), display.Code(ptx))
}
