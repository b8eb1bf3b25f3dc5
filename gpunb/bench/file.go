package bench

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gpunb/gpunb/internal/units"
	"github.com/gpunb/gpunb/internal/userfile"
)

const (
	fileFormat  = "gpunb bench"
	fileVersion = 1

	maxFileBytes        = 256 << 20
	maxFileMeasurements = 100_000
)

// Save writes r to a file, in the format that the path ends with:
//
//   - .json is a result file, which holds all of r. [Load] reads it, in this release and in later ones.
//   - .csv has a row for each measurement, for a spreadsheet.
//   - .txt has a line for each sample, in the format of go test -bench, for benchstat.
//
// The last two give no times for a kernel that ran in the simulator, only its counts. The file is replaced in one
// step, so on an error an older one is left as it was. A result file that Load would refuse as too large is not written.
func (r *Result) Save(path string) error {
	if r == nil {
		refuseIn("Result.Save", "the result is nil")
	}
	var data []byte
	var err error
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json":
		data, err = encodeResult(r)
	case ".csv":
		data = exportCSV(r)
	case ".txt":
		data = exportBenchstat(r)
	default:
		err = errors.New("end the name with .json, or with .csv for a spreadsheet or .txt for benchstat")
	}
	if err == nil {
		err = userfile.Write(path, data)
	}
	if err != nil {
		return fmt.Errorf("bench: cannot save the result as %q: %w", path, err)
	}
	return nil
}

// Load reads a result file that [Result.Save] wrote, on any machine. The result is as it was, except that axes have only the
// text of their values, and a [Measurement.Err] has only its text and its kind, such as gpunb.ErrMismatch.
//
// It is an error if the file is no result file, is cut short, is in a later format, or has more than 256 MiB or
// 100,000 measurements.
func Load(path string) (*Result, error) {
	data, err := readLimited(path)
	var r *Result
	if err == nil {
		r, err = decodeResult(data)
	}
	if err != nil {
		return nil, fmt.Errorf("bench: cannot load %q: %w", path, err)
	}
	return r, nil
}

var (
	errFileTooLarge = errors.New("a result file may have at most " + units.Bytes(maxFileBytes))
	errTooMany      = errors.New("a result file may have at most " + units.Plural(maxFileMeasurements, "measurement"))
)

func readLimited(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("it has %s, and %w", units.Bytes(int(info.Size())), errFileTooLarge)
	}
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1)) // a pipe has no size
	if len(data) > maxFileBytes {
		return nil, errFileTooLarge
	}
	return data, err
}

// encodeResult gives each measurement one line, where indenting would give one to each sample.
func encodeResult(r *Result) ([]byte, error) {
	if len(r.Measurements) > maxFileMeasurements {
		return nil, errTooMany
	}
	head, err := json.MarshalIndent(headToWire(r), "", "  ")
	if err != nil {
		return nil, err
	}
	data := append(bytes.TrimSuffix(head, []byte("\n}")), ",\n  \"measurements\": ["...)
	for i, m := range r.Measurements {
		line, err := json.Marshal(measurementToWire(m))
		if err != nil {
			return nil, err
		}
		if i > 0 {
			data = append(data, ',')
		}
		data = append(append(data, "\n    "...), line...)
	}
	if data = append(data, "\n  ]\n}\n"...); len(data) > maxFileBytes {
		return nil, errFileTooLarge
	}
	return data, nil
}

const byteOrderMark = "\ufeff"

func decodeResult(data []byte) (*Result, error) {
	data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	if err := checkFormat(data); err != nil {
		return nil, err
	}
	var file struct {
		wireHead
		Measurements measurementList `json:"measurements"`
	}
	switch err := json.Unmarshal(data, &file); {
	case errors.Is(err, errTooMany):
		return nil, err
	case err != nil:
		return nil, damaged(err)
	case !file.Measurements.present:
		return nil, errors.New(`it is damaged: there is no list of "measurements"`)
	}
	r := file.result()
	r.Measurements = file.Measurements.all
	return r, nil
}

// checkFormat comes first, since a later format may give any other field a new shape.
func checkFormat(data []byte) error {
	var head struct{ Format, Version json.RawMessage }
	err := json.Unmarshal(data, &head)
	syntax, malformed := errors.AsType[*json.SyntaxError](err)
	const ours = `"` + fileFormat + `"`
	var version int
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		return errors.New("it is empty")
	case malformed && bytes.Contains(data[:min(len(data), 100)], []byte(ours)):
		if int(syntax.Offset) >= len(data) {
			return errors.New("it is cut short; copy or save it again")
		}
		return fmt.Errorf("it is damaged at line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	case err != nil || string(head.Format) != ours:
		return errors.New("it is not a result file; those come from Result.Save, with a name that ends in .json")
	case json.Unmarshal(head.Version, &version) != nil || version < 1:
		return errors.New(`it is damaged: its "version" is not a whole number above 0`)
	case version > fileVersion:
		return fmt.Errorf("it is in format %d, and this release reads up to format %d; update gpunb", version, fileVersion)
	}
	return nil
}

// damaged speaks of the file's fields, where package json names our types.
func damaged(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("it is damaged: %q cannot be a JSON %s", strings.TrimPrefix(wrong.Field, "wireHead."), wrong.Value)
	}
	return fmt.Errorf("it is damaged: %w", err)
}

// measurementList counts while it reads, since three bytes of a file can ask for a whole Measurement.
type measurementList struct {
	all     []Measurement
	present bool
}

func (l *measurementList) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	first, err := decoder.Token()
	for l.present = first == json.Delim('['); l.present && decoder.More(); {
		if len(l.all) == maxFileMeasurements {
			return errTooMany
		}
		var m wireMeasurement
		if err := decoder.Decode(&m); err != nil {
			return err
		}
		l.all = append(l.all, m.measurement())
	}
	return err
}
