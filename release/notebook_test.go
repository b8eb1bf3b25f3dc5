package release_test

import (
	"encoding/json"
	"strings"
	"testing"
)

// notebook is a .ipynb file, with every field kept.
type notebook struct {
	Cells    []map[string]any `json:"cells"`
	Metadata json.RawMessage  `json:"metadata"`
	Major    int              `json:"nbformat"`
	Minor    int              `json:"nbformat_minor"`
}

// loadBlank reads a notebook without its saved outputs, which could pass for new ones.
func loadBlank(t *testing.T, path string) notebook {
	t.Helper()
	var n notebook
	check(t, json.Unmarshal([]byte(read(t, path)), &n))
	for _, cell := range n.Cells {
		if cell["cell_type"] == "code" {
			cell["outputs"], cell["execution_count"] = []any{}, nil
		}
	}
	return n
}

func (n notebook) save(t *testing.T, path string) {
	t.Helper()
	data, err := json.Marshal(n)
	check(t, err)
	write(t, path, string(data))
}

// plainOutputs returns all that the cells of a saved notebook printed, or showed as plain text.
func plainOutputs(t *testing.T, path string) string {
	t.Helper()
	var saved struct {
		Cells []struct {
			Outputs []struct {
				Text []string
				Data struct {
					Plain []string `json:"text/plain"`
				}
			}
		}
	}
	check(t, json.Unmarshal([]byte(read(t, path)), &saved))
	var text strings.Builder
	for _, cell := range saved.Cells {
		for _, out := range cell.Outputs {
			text.WriteString(strings.Join(out.Text, "") + strings.Join(out.Data.Plain, "") + "\n")
		}
	}
	return text.String()
}
