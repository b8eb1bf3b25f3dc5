package notebooks_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/notebooktest"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

var (
	portingInputs = regexp.MustCompile("(?s)```go\n(.*?)```\n\n```go\n(.*?)```")
	portingTable  = regexp.MustCompile(`\| gpunb \| Gives \|\n.*\n((?:\|.*\n)+)`)
	portingRow    = regexp.MustCompile("^\\|[^|]+\\| `([^`]+)` \\|([^|]*)\\|\n$")
	// A row gives a value, or leaves one in a variable. A row that only has words must still run.
	portingResult = regexp.MustCompile("^ (?:`(\\w+)` is )?`([^`]+)` $")
	inputNames    = regexp.MustCompile(`(?m)^(.+?) :=`)
	threadCall    = regexp.MustCompile("`(t\\.[^`]+)`")
)

// portingCell makes a cell of the page, which prints a line for each row that gives a value.
func portingCell(t *testing.T, page string) (cell string, want []string) {
	t.Helper()
	inputs := portingInputs.FindStringSubmatch(page)
	if inputs == nil {
		t.Fatal("the page has no cell of inputs")
	}
	fresh := inputs[2]
	for _, names := range inputNames.FindAllStringSubmatch(inputs[2], -1) {
		fresh += "_ = []any{" + names[1] + "}\n"
	}
	cell = inputs[1] + "%%\n"
	for _, table := range portingTable.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(table[1]) {
			row := portingRow.FindStringSubmatch(line)
			if row == nil {
				t.Fatalf("this row has no line of Go: %s", line)
			}
			code := row[1]
			if result := portingResult.FindStringSubmatch(row[2]); result != nil {
				before, value := "", row[1]
				if result[1] != "" {
					before, value = row[1], result[1]
				}
				code = fmt.Sprintf("%s\nfmt.Println(%q, %s)", before, row[1], value)
				want = append(want, row[1]+" "+result[2])
			}
			cell += "{\n" + fresh + code + "\n}\n"
		}
	}
	for _, call := range threadCall.FindAllStringSubmatch(page, -1) {
		cell += "_ = func(t jit.Thread) int { return " + call[1] + " }\n"
	}
	return cell, want
}

func TestPortingPageGivesWhatItSays(t *testing.T) {
	nvrtctest.Require(t)
	cell, want := portingCell(t, readText(t, "../docs/porting.md"))
	printed := notebooktest.Shared(t).RunCells(t, nil, cell).RequireSuccess(t).Cells[0].Stdout
	got := strings.Split(strings.TrimSpace(printed), "\n")
	if len(got) != len(want) {
		t.Fatalf("%d rows give a value, but the cell printed:\n%s", len(want), printed)
	}
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("a row is wrong:\n got %s\nwant %s", got[i], want[i])
		}
	}
}
