package gpunb

import (
	"fmt"
	"strings"

	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/units"
)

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
