package keep

import (
	"fmt"
	"strings"

	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/units"
)

// ShapeOf writes an entry's extents, as in "3 × 4".
func ShapeOf(e Entry) string {
	extents := make([]string, len(e.Shape))
	for i, extent := range e.Shape {
		extents[i] = units.Count(extent)
	}
	return strings.Join(extents, " × ")
}

// inventory ends an error with what is kept.
func inventory(all []Entry) string {
	if len(all) == 0 {
		return "nothing is kept"
	}
	const listed = 20
	var items []string
	for _, e := range all[:min(len(all), listed)] {
		items = append(items, fmt.Sprintf("%q (%s × %s)", e.Name, ShapeOf(e), e.Type))
	}
	if len(all) > listed {
		items = append(items, fmt.Sprintf("and %d more, which KeptArrays lists", len(all)-listed))
	}
	return "kept now: " + strings.Join(items, ", ")
}

func inventoryOf(s store) string {
	all, err := s.list()
	if err != nil {
		return fault.In("", err).Message
	}
	return inventory(all)
}

func unknownName(name string, all []Entry) error {
	return fault.New(fault.ErrArgument, "no array is kept as %q; check the name, or Keep it first; %s", name, inventory(all))
}

func wrongType(kept, want Entry, inventory string) error {
	if kept.Type == want.Type {
		return fault.New(fault.ErrArgument, "%q was kept when %s had another layout; restore that type, or Keep the array again; %s",
			kept.Name, kept.Type, inventory)
	}
	return fault.New(fault.ErrArgument, "%q holds %s, and %s has another layout; use Kept[%s]; %s",
		kept.Name, kept.Type, want.Type, strings.TrimPrefix(kept.Type, "main."), inventory)
}
