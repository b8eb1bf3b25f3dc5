package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/gpunb/gpunb/gpunb"
)

// These types are the file format, which docs/results.md describes. Their tags never change. A field may be added if
// older releases can do without it; anything else takes a new fileVersion.

type wireHead struct {
	Format      string       `json:"format"`
	Version     int          `json:"version"`
	Title       string       `json:"title,omitzero"`
	Label       string       `json:"label,omitzero"`
	Date        time.Time    `json:"date,omitzero"`
	Baseline    string       `json:"baseline,omitzero"`
	FlushL2     bool         `json:"flush_l2,omitzero"`
	Interrupted bool         `json:"interrupted,omitzero"`
	Merged      bool         `json:"merged,omitzero"`
	Versions    wireVersions `json:"versions,omitzero"`
	Devices     []wireDevice `json:"devices,omitzero"`
}

type wireVersions struct {
	Gpunb  string `json:"gpunb,omitzero"`
	Go     string `json:"go,omitzero"`
	Driver string `json:"driver,omitzero"`
	NVRTC  string `json:"nvrtc,omitzero"`
}

type wireDevice struct {
	Name          string    `json:"name"`
	Processors    int       `json:"processors,omitzero"`
	L2Bytes       int       `json:"l2_bytes,omitzero"`
	PeakBandwidth wireFloat `json:"peak_bytes_per_s,omitzero"`
	PeakFlops     wireFloat `json:"peak_flops_per_s,omitzero"`
}

type wireMeasurement struct {
	Contender      string        `json:"contender"`
	Size           int           `json:"size,omitzero"`
	Unsized        bool          `json:"unsized,omitzero"`
	Settings       []wireSetting `json:"settings,omitzero"`
	On             string        `json:"on,omitzero"`
	Checked        bool          `json:"checked,omitzero"`
	Error          *wireError    `json:"error,omitzero"`
	Skipped        string        `json:"skipped,omitzero"`
	Warnings       []string      `json:"warnings,omitzero"`
	Date           time.Time     `json:"date,omitzero"`
	Clock          Clock         `json:"clock,omitzero"`
	Runs           int           `json:"runs,omitzero"`
	Batch          int           `json:"batch,omitzero"`
	Time           time.Duration `json:"time_ns,omitzero"`
	Device         time.Duration `json:"device_ns,omitzero"`
	Transfer       time.Duration `json:"transfer_ns,omitzero"`
	Compile        time.Duration `json:"compile_ns,omitzero"`
	LaunchCost     time.Duration `json:"launch_cost_ns,omitzero"`
	Work           wireWork      `json:"work,omitzero"`
	Rates          wireRates     `json:"per_s,omitzero"`
	BandwidthShare wireFloat     `json:"bandwidth_share,omitzero"`
	FlopsShare     wireFloat     `json:"flops_share,omitzero"`
	Counts         *wireCounts   `json:"counts,omitzero"`
	WallTimes      wireTimes     `json:"wall_s,omitzero"`
	DeviceTimes    wireTimes     `json:"device_s,omitzero"`
}

type wireSetting struct {
	Axis  string `json:"axis"`
	Value string `json:"value"`
}

type wireWork struct {
	Elements int `json:"elements,omitzero"`
	Bytes    int `json:"bytes,omitzero"`
	Flops    int `json:"flops,omitzero"`
}

type wireRates struct {
	Elements wireFloat `json:"elements,omitzero"`
	Bytes    wireFloat `json:"bytes,omitzero"`
	Flops    wireFloat `json:"flops,omitzero"`
}

type wireTimes struct {
	Median  wireFloat   `json:"median"`
	Low     wireFloat   `json:"low"`
	High    wireFloat   `json:"high"`
	Samples []wireFloat `json:"samples,omitzero"`
}

type wireCounts struct {
	Instructions      int         `json:"instructions,omitzero"`
	ActiveLanes       int         `json:"active_lanes,omitzero"`
	Branches          int         `json:"branches,omitzero"`
	DivergentBranches int         `json:"divergent_branches,omitzero"`
	Barriers          int         `json:"barriers,omitzero"`
	Flops             int         `json:"flops,omitzero"`
	Loads             wireTraffic `json:"loads,omitzero"`
	Stores            wireTraffic `json:"stores,omitzero"`
	Atomics           wireTraffic `json:"atomics,omitzero"`
	SharedRequests    int         `json:"shared_requests,omitzero"`
	BankConflicts     int         `json:"bank_conflicts,omitzero"`
}

type wireTraffic struct {
	Requests int `json:"requests"`
	Sectors  int `json:"sectors"`
	Bytes    int `json:"bytes"`
}

// wireFloat is a JSON number, or one of the strings "NaN", "+Inf" and "-Inf", which JSON has no numbers for.
type wireFloat float64

func (f wireFloat) MarshalJSON() ([]byte, error) {
	if x := float64(f); math.IsNaN(x) || math.IsInf(x, 0) {
		return fmt.Appendf(nil, `"%v"`, x), nil
	}
	return json.Marshal(float64(f))
}

func (f *wireFloat) UnmarshalJSON(data []byte) error {
	text := string(data)
	if text == `"NaN"` || text == `"+Inf"` || text == `"-Inf"` {
		text = text[1 : len(text)-1]
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return fmt.Errorf("%.30s stands where a number should", text)
	}
	*f = wireFloat(x)
	return nil
}

// wireError is also the error that a loaded measurement has.
type wireError struct {
	Message string `json:"message"`
	Kind    string `json:"kind,omitzero"`
}

var errorKinds = []struct {
	name string
	err  error
}{
	{"mismatch", gpunb.ErrMismatch}, {"device", gpunb.ErrDevice}, {"compile", gpunb.ErrCompile}, {"memory", gpunb.ErrOutOfMemory},
	{"argument", gpunb.ErrArgument}, {"freed", gpunb.ErrFreed}, {"unavailable", gpunb.ErrUnavailable},
}

func (e *wireError) Error() string { return e.Message }

func (e *wireError) Unwrap() error {
	for _, kind := range errorKinds {
		if kind.name == e.Kind {
			return kind.err
		}
	}
	return nil
}

func errorToWire(err error) *wireError {
	if err == nil {
		return nil
	}
	for _, kind := range errorKinds {
		if errors.Is(err, kind.err) {
			return &wireError{err.Error(), kind.name}
		}
	}
	return &wireError{Message: err.Error()}
}
