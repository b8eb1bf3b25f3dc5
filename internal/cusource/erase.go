package cusource

import (
	"maps"
	"slices"
)

// An eraser blanks tokens, and leaves the directives among them in force.
type eraser struct {
	*preprocessor
	text       []byte      // a copy, since a source may be divided more than once
	erased     map[int]int // how many tokens were erased of those that start at an offset
	insertions map[int]string
}

func (e *eraser) erase(tokens []token) {
	if len(tokens) == 0 {
		return
	}
	for _, t := range tokens {
		e.erased[t.start]++
	}
	for _, pragma := range e.pragmas { // #pragma unroll must not outlive its loop
		if tokens[0].start < pragma.start && pragma.end < tokens[len(tokens)-1].end {
			blank(e.text[pragma.start:pragma.end])
		}
	}
}

func (e *eraser) result() string {
	// A macro's invocation goes only if all that it made does.
	for i := 0; i < len(e.tokens); {
		start, end, count := e.tokens[i].start, 0, 0
		for ; i < len(e.tokens) && e.tokens[i].start == start; i++ {
			end, count = max(end, e.tokens[i].end), count+1
		}
		if e.erased[start] == count {
			blank(e.text[start:end])
		}
	}
	text := e.text
	for _, offset := range slices.Backward(slices.Sorted(maps.Keys(e.insertions))) {
		text = slices.Insert(text, offset, []byte(e.insertions[offset])...)
	}
	return string(text)
}
