package course_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

// recordingVersion changes with the layout of a recording, or with the generator of inputs.
const recordingVersion = 1

// recording is what a card gave for one source.
type recording struct {
	Version             int
	Card, Driver, NVRTC string
	// On disk, Debug has only the cases in which it differs from Optimised.
	Optimised, Debug results
}

// results has each case's outputs, as little-endian bytes.
type results map[string][][]byte

func recordingPath(chapter string) string { return filepath.Join("testdata", "h100", chapter+".json") }

func openRecording(t *testing.T, chapter string) *recording {
	if *record {
		info := gpunb.Info()
		return &recording{recordingVersion, info.Device.Name(), "CUDA " + info.Driver, info.NVRTC, results{}, results{}}
	}
	text, err := os.ReadFile(recordingPath(chapter))
	if err != nil {
		t.Fatal(err)
	}
	var r recording
	if err := json.Unmarshal(text, &r); err != nil {
		t.Fatal(err)
	}
	if r.Version != recordingVersion {
		t.Fatalf("the recording has version %d, want %d", r.Version, recordingVersion)
	}
	differing := r.Debug
	r.Debug = maps.Clone(r.Optimised)
	maps.Copy(r.Debug, differing)
	return &r
}

func (r *recording) save(t *testing.T, chapter string) {
	if want := len(chapters[chapter]); len(r.Optimised) != want || len(r.Debug) != want {
		t.Fatal("nothing is recorded unless every case of the source runs and passes, in both builds")
	}
	maps.DeleteFunc(r.Debug, func(name string, outputs [][]byte) bool {
		return slices.EqualFunc(outputs, r.Optimised[name], bytes.Equal)
	})
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "\t")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(r); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(recordingPath(chapter), text.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
}
