package task

import (
	"fmt"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/schedule"
	"github.com/gpunb/gpunb/internal/timeline"
	"github.com/gpunb/gpunb/internal/units"
)

// Span is one piece of a worker's work. Start and End count from [NewScheduler], by the host's clock.
//
//   - Lane is the worker: "CPU 1", "GPU 1" or "simulator 1", or "caller" for what Unregister and Close bring home.
//     A worker moves and converts the data that its task needs.
//   - Name is the codelet's, or says where a handle went: "points to GPU" (or "to simulator") and "points to CPU" for a
//     transfer, "points to columns" and "points to structs" for a conversion.
//   - Device is "cpu" for Go on the host. For the rest it is the GPU's name, or "simulator" with Simulated set.
type Span = timeline.Span

// Kind is the sort of work in a [Span].
type Kind = timeline.Kind

const (
	// Compute is a task's own code.
	Compute = timeline.Compute
	// Transfer is a stretch of elements on its way between the host and the GPU.
	Transfer = timeline.Transfer
	// Conversion is a stretch of elements that changes between structs and columns.
	Conversion = timeline.Conversion
)

// Spans returns the work that has finished, in the order that it started. A task that never started has no span.
// Only the first 65,536 are kept: [Stats] counts the rest.
func (s *Scheduler) Spans() []Span {
	events := s.valid("Spans").engine.Events()
	gpuName := "simulator"
	if !s.simulated() {
		gpuName = s.config.Device.Name()
	}
	spans := make([]Span, len(events))
	for i, e := range events {
		spans[i] = Span{
			Lane: e.Worker.Lane(), Name: e.Name, Kind: e.Kind, Start: e.Start, End: e.End,
			Bytes: e.Bytes, Device: "cpu", Failed: e.Failed,
		}
		if e.Side == schedule.GPU {
			spans[i].Device, spans[i].Simulated = gpuName, s.simulated()
		}
	}
	return spans
}

// Stats counts the work that a scheduler has finished.
type Stats struct {
	// CPUTasks and GPUTasks ran on that side, with or without success.
	CPUTasks, GPUTasks int
	// Failed counts the tasks that failed, were skipped or were cancelled.
	Failed int
	// Transfers and Conversions count stretches of elements, in either direction.
	Transfers, Conversions int
	TransferredBytes       int
	// DroppedSpans is how many [Scheduler.Spans] had no room for.
	DroppedSpans int
}

// Stats returns the counts so far. It does not wait.
func (s *Scheduler) Stats() Stats { return statsOf(s.valid("Stats").engine.Summary()) }

func statsOf(summary schedule.Summary) Stats {
	stats := Stats{Failed: summary.Failed, DroppedSpans: summary.Dropped}
	for _, lane := range summary.Lanes {
		if lane.Side == schedule.GPU {
			stats.GPUTasks += lane.Totals[Compute].Count
		} else {
			stats.CPUTasks += lane.Totals[Compute].Count
		}
		stats.Transfers += lane.Totals[Transfer].Count
		stats.TransferredBytes += lane.Totals[Transfer].Bytes
		stats.Conversions += lane.Totals[Conversion].Count
	}
	return stats
}

// Display draws the scheduler as [gpunb.Show] does: its devices, and the tasks, transfers and conversions of each worker.
func (s *Scheduler) Display() (html, text string) {
	summary := s.valid("Show").engine.Summary()
	stats := statsOf(summary)
	table := display.Table{Numeric: true}
	table.Header = []display.Cell{{Text: "Worker"}, {Text: "Tasks"}, {Text: "Transfers"}, {Text: "Conversions"}}
	for _, lane := range summary.Lanes {
		if lane.Totals != (schedule.Totals{}) {
			row := []display.Cell{{Text: lane.Name}}
			for _, total := range lane.Totals {
				row = append(row, totalCell(total))
			}
			table.Rows = append(table.Rows, row)
		}
	}
	gpu := s.config.Device.String()
	if s.simulated() {
		gpu = "the simulator, whose times say nothing of a GPU's"
	} else if summary.Lost {
		gpu += ", which is lost"
	}
	body := []display.Block{display.Facts(
		"CPU", fmt.Sprintf("%s on %v", units.Plural(s.config.CPUWorkers, "worker"), gpunb.CPU()),
		"GPU", fmt.Sprintf("%s on %s", units.Plural(s.config.Streams, "stream"), gpu),
	)}
	if table.Rows != nil {
		body = append(body, table.Block())
	}
	if stats.DroppedSpans > 0 {
		body = append(body, display.Note(fmt.Sprintf("Spans has the first %s pieces of work, and leaves out %s.",
			units.Count(schedule.MaxEvents), units.Count(stats.DroppedSpans))))
	}
	tone, subtitle := display.Neutral, fmt.Sprintf("%v, %s run", s.config.Policy, units.Plural(stats.CPUTasks+stats.GPUTasks, "task"))
	if summary.Pending > 0 {
		subtitle += ", " + units.Count(summary.Pending) + " unfinished"
	}
	if stats.Failed > 0 {
		tone, subtitle = display.Bad, subtitle+", "+units.Count(stats.Failed)+" failed"
	}
	card := display.Card(tone, "Scheduler", subtitle, body...)
	return card.HTML, card.Text
}

func totalCell(total schedule.Total) display.Cell {
	cell := display.Cell{Text: units.Count(total.Count)}
	if total.Count > 0 {
		cell.Detail = units.Duration(total.Time)
	}
	if total.Bytes > 0 {
		cell.Detail = units.Bytes(total.Bytes) + " in " + cell.Detail
	}
	return cell
}

// String returns what [Scheduler.Display] draws, as text.
func (s *Scheduler) String() string {
	_, text := s.Display()
	return text
}
