package history

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

const (
	fileName = "run-times.json"
	version  = 1

	// Every cell that uses tasks reads the file, so the models saved longest ago make way for new ones.
	maxModels  = 500
	maxSamples = 10_000
	maxKey     = 200
	maxBytes   = 4 << 20

	// lockPatience bounds the wait for a process that was stopped while it saved.
	lockPatience = 2 * time.Second
)

type storedFile struct {
	Version int                    `json:"version"`
	Models  map[string]storedModel `json:"models"`
}

type storedModel struct {
	// Saved counts the file's saves, up to the last that added to this model.
	Saved int64 `json:"saved"`
	// Runs holds sizes and nanoseconds, the older of one size first.
	Runs [][2]float32 `json:"runs"`
}

func (stored storedModel) model() *Model {
	m := new(Model)
	for _, run := range stored.Runs {
		if min(run[0], run[1]) >= 0 && max(run[0], run[1]) <= math.MaxInt64 {
			m.record(bucketOf(run[0]), sample{run[0], run[1]})
		}
	}
	return m
}

func (m *Model) stored(saved int64) storedModel {
	stored := storedModel{Saved: saved}
	for _, recent := range m.recent {
		for _, run := range recent.runs[:recent.count] {
			stored.Runs = append(stored.Runs, [2]float32{run.size, run.nanos})
		}
	}
	return stored
}

// read returns no models for a missing or damaged file, and an error for one that must not be replaced.
func read(path string) (map[string]storedModel, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxBytes))
	if err != nil {
		return nil, err
	}
	// The version comes first, and is read alone, since a newer file may have any shape and length.
	var found int
	if _, err := fmt.Sscanf(string(data[:min(len(data), 64)]), `{"version":%d`, &found); err == nil && found > version {
		return nil, fmt.Errorf("%s has version %d, and this gpunb knows only %d; update gpunb, or delete the file", path, found, version)
	}
	var stored storedFile
	if damaged := json.Unmarshal(data, &stored) != nil || stored.Version != version; damaged {
		return nil, nil
	}
	return stored.Models, nil
}

// merge adds fresh samples to the file.
func merge(path string, fresh map[string][]sample) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	patience, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	if _, err := lock.TryLockContext(patience, 2*time.Millisecond); err != nil {
		return fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	defer lock.Close()

	old, err := read(path)
	if err != nil {
		return err
	}
	models, latest := map[string]storedModel{}, int64(0)
	for key, stored := range old {
		models[key], latest = stored, max(latest, stored.Saved)
	}
	for key, runs := range fresh {
		m := models[key].model()
		for _, run := range runs {
			m.record(bucketOf(run.size), run)
		}
		models[key] = m.stored(latest + 1)
	}
	trim(models)
	data, err := json.Marshal(storedFile{version, models})
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(filepath.Dir(path)))
}

func trim(models map[string]storedModel) {
	newestFirst := slices.SortedFunc(maps.Keys(models), func(a, b string) int {
		return cmp.Or(cmp.Compare(models[b].Saved, models[a].Saved), cmp.Compare(a, b))
	})
	total := 0
	for i, key := range newestFirst {
		if total += len(models[key].Runs); i >= maxModels || total > maxSamples {
			delete(models, key)
		}
	}
}
