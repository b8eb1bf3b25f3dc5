package task_test

import (
	"fmt"
	"strings"
	"sync"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/task"
)

// Every task of a random graph blends one stretch of elements into another. Elements have one of three types, each of which
// can be made from a word, and hashed to one. So a model of the graph needs only the words.

type wordlike[T any] interface {
	comparable
	from(word uint32) T
	hash() uint32
}

type (
	bareWord   uint32
	twinWords  struct{ A, B uint32 }
	paddedWord struct {
		Tag  uint8
		Wide uint64
		In   struct{ Halves [2]uint16 }
	}
)

func (bareWord) from(w uint32) bareWord   { return bareWord(w) }
func (e bareWord) hash() uint32           { return uint32(e) }
func (twinWords) from(w uint32) twinWords { return twinWords{w, w >> 3} }
func (e twinWords) hash() uint32          { return e.A + 2*e.B }

func (paddedWord) from(w uint32) (e paddedWord) {
	e.Tag, e.Wide, e.In.Halves = uint8(w), uint64(w)<<20, [2]uint16{uint16(w >> 5), uint16(w >> 16)}
	return e
}

func (e paddedWord) hash() uint32 {
	return uint32(e.Wide>>20) + 2*uint32(e.Tag) + 4*uint32(e.In.Halves[0]) + 8*uint32(e.In.Halves[1])
}

// wordType is one of those types. In its CUDA, $ stands for the prefix of a handle's columns, and # for an index.
type wordType struct {
	columns, hashInCUDA, storeInCUDA string
	// size and packed are an element's bytes with and without padding.
	size, packed int
	hashOf       func(word uint32) uint32
	register     func(s *task.Scheduler, words []uint32, options ...task.Option) (whole anyView, holds func(i int, word uint32) bool)
}

var wordTypes = [...]wordType{
	{"unsigned *$a", "$a[#]", "$a[#] = w;", 4, 4, hashOf[bareWord], registerWords[bareWord]},
	{"unsigned *$a, unsigned *$b", "$a[#] + 2 * $b[#]", "$a[#] = w, $b[#] = w >> 3;", 8, 8, hashOf[twinWords], registerWords[twinWords]},
	{
		"unsigned char *$tag, unsigned long long *$wide, unsigned short *$low, unsigned short *$high",
		"unsigned($wide[#] >> 20) + 2 * $tag[#] + 4 * $low[#] + 8 * $high[#]",
		"$tag[#] = w, $wide[#] = (unsigned long long)w << 20, $low[#] = w >> 5, $high[#] = w >> 16;",
		24, 13, hashOf[paddedWord], registerWords[paddedWord],
	},
}

func hashOf[T wordlike[T]](word uint32) uint32 {
	var e T
	return e.from(word).hash()
}

func registerWords[T wordlike[T]](s *task.Scheduler, words []uint32, options ...task.Option) (anyView, func(int, uint32) bool) {
	data := make([]T, len(words))
	for i, word := range words {
		data[i] = data[i].from(word)
	}
	return viewOf[T]{task.Register(s, data, options...)}, func(i int, word uint32) bool { return data[i] == data[i].from(word) }
}

// anyView is a handle of any type.
type anyView interface {
	Len() int
	Unregister()
	read() task.Access
	write(keep bool) task.Access
	piece(i, of int) anyView
}

type viewOf[T any] struct{ *task.Handle[T] }

func (v viewOf[T]) read() task.Access       { return task.Read(v.Handle) }
func (v viewOf[T]) piece(i, of int) anyView { return viewOf[T]{v.Pieces(of)[i]} }

func (v viewOf[T]) write(keep bool) task.Access {
	if keep {
		return task.ReadWrite(v.Handle)
	}
	return task.Write(v.Handle)
}

// blended is element i's new word. Any change in the order of tasks changes it.
func blended(old, source, salt uint32, i int) uint32 {
	return (31*old+source)*2654435761 + salt + uint32(i)
}

// blendTask returns a codelet that calls onCPU when it runs there. One that is to fail writes rubbish, and then panics.
func blendTask[D wordlike[D], S wordlike[S]](kernel *gpunb.Kernel, fail bool, onCPU func()) task.Codelet {
	c := task.Codelet{Name: kernel.Name(), GPU: kernel}
	c.CPU = func(to []D, from []S, sources int, keep bool, salt uint32) {
		onCPU()
		for i := range to {
			var old, source uint32
			if keep {
				old = to[i].hash()
			}
			if sources > 0 {
				source = from[i%sources].hash()
			}
			to[i] = to[i].from(blended(old, source, salt, i))
		}
		if fail {
			panic(errPlanned)
		}
	}
	if fail {
		c.GPU = func(s *gpunb.Stream, to *task.Columns[D], _ *task.Columns[S], _ int, _ bool, _ uint32) {
			to.CopyFrom(gpunb.Zeros[D](to.Len(), gpunb.On(s)), gpunb.On(s))
			panic(errPlanned)
		}
	}
	return c
}

// blendTasks is indexed by the type that is written, and then by the type that is read.
var blendTasks = [len(wordTypes)][len(wordTypes)]func(*gpunb.Kernel, bool, func()) task.Codelet{
	{blendTask[bareWord, bareWord], blendTask[bareWord, twinWords], blendTask[bareWord, paddedWord]},
	{blendTask[twinWords, bareWord], blendTask[twinWords, twinWords], blendTask[twinWords, paddedWord]},
	{blendTask[paddedWord, bareWord], blendTask[paddedWord, twinWords], blendTask[paddedWord, paddedWord]},
}

var blendKernels = sync.OnceValue(func() (kernels [len(wordTypes)][len(wordTypes)]*gpunb.Kernel) {
	var source strings.Builder
	written, read := strings.NewReplacer("$", "to_", "#", "i").Replace, strings.NewReplacer("$", "from_", "#", "i % sources").Replace
	for d, to := range wordTypes {
		for s, from := range wordTypes {
			fmt.Fprintf(&source, `
				__global__ void blend%d%d(%s, %s, int n, int sources, bool keep, unsigned salt) {
					int i = blockIdx.x * blockDim.x + threadIdx.x;
					if (i >= n) return;
					unsigned old = keep ? %s : 0, source = sources > 0 ? %s : 0;
					unsigned w = (31 * old + source) * 2654435761u + salt + i;
					%s
				}`, d, s, written(to.columns), read(from.columns), written(to.hashInCUDA), read(from.hashInCUDA), written(to.storeInCUDA))
		}
	}
	module := gpunb.MustCompile(source.String())
	for d := range kernels {
		for s := range kernels[d] {
			kernels[d][s] = module.Kernel(fmt.Sprintf("blend%d%d", d, s))
		}
	}
	return kernels
})
