package grade

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/gpunb/gpunb/internal/units"
)

const largestNotebook = 256 << 20 // bytes

// readCells returns the sources of a notebook's code cells. With an error, it returns those that came before the damage.
func readCells(path string) ([]string, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a plain file")
	case info.Size() > largestNotebook:
		return nil, fmt.Errorf("it takes %s, and the limit is %s", units.Bytes(int(info.Size())), units.Bytes(largestNotebook))
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))))
	if err := findCells(decoder); err != nil {
		return nil, fmt.Errorf("it is not a notebook: %w", err)
	}
	var sources []string
	for number := 1; decoder.More(); number++ {
		var cell struct {
			Type   string `json:"cell_type"`
			Source json.RawMessage
		}
		err := decoder.Decode(&cell)
		if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mistyped {
			return sources, fmt.Errorf("it is damaged from cell %d on: %w", number, err)
		}
		lines := []string{""}
		if cell.Type == "code" && (json.Unmarshal(cell.Source, &lines[0]) == nil || json.Unmarshal(cell.Source, &lines) == nil) {
			sources = append(sources, strings.Join(lines, ""))
		}
	}
	if _, err := decoder.Token(); err != nil {
		return sources, fmt.Errorf("its list of cells is cut short: %w", err)
	}
	return sources, nil
}

// findCells reads up to the first cell.
func findCells(decoder *json.Decoder) error {
	if start, err := decoder.Token(); err != nil || start != json.Delim('{') {
		return errors.New("it does not start as JSON does")
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		if key == "cells" {
			if start, _ := decoder.Token(); start == json.Delim('[') {
				return nil
			}
			break
		}
		if err := decoder.Decode(new(json.RawMessage)); err != nil {
			return err
		}
	}
	return errors.New(`it has no list of "cells"`)
}
