package cusource

import (
	"fmt"
	"slices"
	"strings"
)

// That device code uses a type or a constant is a guess from its name, which may really be that of a
// parameter or a local. A wrong guess matters only if the declaration does not compile, so the compiler
// can say which ones to take back.

func (c *choice) guess(d *declaration) {
	switch {
	case c.kept[d], slices.Contains(c.refused, d):
	case slices.Contains(c.doubted, d):
		c.refused = append(c.refused, d)
	default:
		c.guessed = append(c.guessed, d)
		c.keep(d)
	}
}

// reserveRefusedNames gives the names of refused declarations to empty namespaces. A local can hide one,
// but a real use is an error, where it might otherwise find a built-in or an overload of that name.
func (c *choice) reserveRefusedNames(e *eraser) {
	for _, d := range c.refused {
		for _, name := range d.names {
			e.insertions[d.tokens[0].start] += "namespace " + lastPart(name) + " {} "
		}
	}
}

func label(d *declaration) string { return fmt.Sprint("declaration-", d.tokens[0].start) }

// Labelled returns Text with each declaration in a file of its own, so that errors tell apart those that
// share a line. It returns "" if nothing was kept on a guess.
func (s *Source) Labelled() string {
	if len(s.choice.guessed) == 0 {
		return ""
	}
	e := s.choice.edits(s.preprocessor)
	for _, d := range s.choice.unit.declarations {
		if start := d.tokens[0].start; s.choice.kept[d] && !strings.HasPrefix(e.insertions[start], "\n") {
			e.insertions[start] = fmt.Sprintf("\n#line 1 %q\n", label(d)) + e.insertions[start]
		}
	}
	return e.result()
}

// Without returns the source less the guesses that are in the given files of Labelled, or nil if there are none.
func (s *Source) Without(files []string) *Source {
	doubted := slices.DeleteFunc(slices.Clone(s.choice.guessed), func(d *declaration) bool {
		return !slices.Contains(files, label(d))
	})
	if len(doubted) == 0 {
		return nil
	}
	return divide(s.choice.unit, s.preprocessor, append(doubted, s.choice.doubted...))
}
