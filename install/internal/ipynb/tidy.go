package ipynb

import (
	"encoding/json"
	"errors"
)

// object is a JSON object whose untouched fields are written back as they were read.
type object map[string]json.RawMessage

// edit replaces a field, if o has it, with what change makes of it.
func edit[T any](o object, field string, change func(T) (T, error)) error {
	raw, ok := o[field]
	if !ok {
		return nil
	}
	var value T
	if err := json.Unmarshal(raw, &value); err != nil {
		return err
	}
	value, err := change(value)
	if err != nil {
		return err
	}
	o[field], err = encode(value)
	return err
}

// Tidy removes from an executed notebook what differs from run to run: it drops timestamps,
// joins the pieces in which a stream happened to arrive, and passes error messages through scrub.
func Tidy(data []byte, scrub func(string) string) ([]byte, error) {
	var nb object
	if err := json.Unmarshal(data, &nb); err != nil {
		return nil, err
	}
	err := edit(nb, "cells", func(cells []object) ([]object, error) {
		for _, c := range cells {
			err := errors.Join(
				edit(c, "metadata", dropTimestamps),
				edit(c, "outputs", func(outputs []object) ([]object, error) { return tidyOutputs(outputs, scrub) }),
			)
			if err != nil {
				return nil, err
			}
		}
		return cells, nil
	})
	if err != nil {
		return nil, err
	}
	return encode(nb)
}

func dropTimestamps(metadata object) (object, error) {
	delete(metadata, "execution")
	return metadata, nil
}

func tidyOutputs(outputs []object, scrub func(string) string) ([]object, error) {
	tidied := []object{}
	for len(outputs) > 0 {
		first, run := outputs[0], 1
		stream := string(first["name"])
		for stream != "" && run < len(outputs) && string(outputs[run]["name"]) == stream {
			run++
		}
		err := errors.Join(
			edit(first, "text", func(multiline) (multiline, error) {
				text, err := joinTexts(outputs[:run])
				if stream == `"stderr"` { // where a panic's trace goes
					text = scrub(text)
				}
				return multiline(text), err
			}),
			edit(first, "evalue", func(message string) (string, error) { return scrub(message), nil }),
			edit(first, "traceback", func(lines []string) ([]string, error) {
				for i, line := range lines {
					lines[i] = scrub(line)
				}
				return lines, nil
			}),
		)
		if err != nil {
			return nil, err
		}
		tidied, outputs = append(tidied, first), outputs[run:]
	}
	return tidied, nil
}

func joinTexts(streams []object) (string, error) {
	var joined []byte
	for _, stream := range streams {
		var piece multiline
		if err := json.Unmarshal(stream["text"], &piece); err != nil {
			return "", err
		}
		joined = append(joined, piece...)
	}
	return string(joined), nil
}
