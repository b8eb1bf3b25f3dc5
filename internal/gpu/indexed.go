package gpu

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

const (
	moveThreads = 256
	moveItems   = 4 // elements for each thread

	// A scatter looks for repeats in a bitmap of its target, if that has no more bytes than this for each index.
	// Beyond that, a table of claims is the smaller.
	markBytesPerIndex = 32
)

// verdict is the memory of a Verdict in kernels/bounds.cuh.
type verdict struct{ driver.Memory }

const verdictBytes = 16

// newVerdict returns a blank verdict, and as many more zeroed bytes as are asked for.
func newVerdict(c *device.Call, extra int) (verdict, driver.Memory) {
	scratch := c.Scratch(verdictBytes + extra)
	c.Zero(scratch)
	return verdict{scratch.Slice(0, verdictBytes)}, scratch.Slice(verdictBytes, extra)
}

func (v verdict) fetch(c *device.Call) (firstBad int, repeats bool) {
	var words [verdictBytes]byte
	c.Fetch(words[:], v.Memory)
	return int(^binary.LittleEndian.Uint64(words[:])), binary.LittleEndian.Uint64(words[8:]) != 0
}

// launchCheck starts a kernel built on checkBounds, with no more threads than the card runs at once.
func launchCheck(c *device.Call, k device.Kernel, v verdict, job primitive.Bounds, more ...device.Param) {
	const blocksPerProcessor = 8
	shape := threadPerPack(job.Values)
	shape.Grid[0] = min(shape.Grid[0], blocksPerProcessor*c.Device.Driver.Properties().Processors)
	params := []device.Param{at(v.Memory), at(job.Values.Memory), number(job.Values.Len()), number(job.Low), number(job.Span())}
	c.Launch(k, shape, append(params, more...)...)
}

// FirstOutside implements primitive.Set.
func (Primitives) FirstOutside(c *device.Call, job primitive.Bounds) int {
	k := c.Own("bounds.cu", fmt.Sprintf("firstOutside<%s>", element.Word(job.Values.Type.Size)))
	v, _ := newVerdict(c, 0)
	launchCheck(c, k, v, job)
	bad, _ := v.fetch(c)
	return bad
}

// launchMove starts a kernel built on moveElements, for n elements and in the widest words that fit them.
func launchMove(c *device.Call, file, name string, out, in, order primitive.Array, n int, more ...device.Param) {
	wordBytes := 1 << bits.TrailingZeros64(uint64(out.Type.Size)|uint64(out.Ptr)|uint64(in.Ptr)|packBytes)
	word := element.Word(wordBytes)
	if wordBytes == packBytes {
		word = "uint4"
	}
	words := out.Type.Size / wordBytes
	k := c.Own(file, fmt.Sprintf("%s<%s, %s, %d, %t>", name, word, element.Word(order.Type.Size), moveItems, words == 1))
	across := min(words, moveThreads)
	down := moveThreads / across
	shape := device.Shape{Grid: [3]int{ceilDiv(n, down*moveItems), 1, 1}, Block: [3]int{across, down, 1}}
	params := []device.Param{at(out.Memory), at(in.Memory), at(order.Memory), number(n), number(words)}
	c.Launch(k, shape, append(params, more...)...)
}

// Gather implements primitive.Set.
func (Primitives) Gather(c *device.Call, job primitive.Gather) {
	launchMove(c, "gather.cu", "gather", job.Out, job.In, job.Order, job.Order.Len())
}

// GatherChecking implements primitive.Set.
func (Primitives) GatherChecking(c *device.Call, job primitive.Gather) int {
	v, _ := newVerdict(c, 0)
	highest := primitive.IndexBounds(job.Order, job.In.Len()).Span()
	launchMove(c, "gather.cu", "gatherChecking", job.Out, job.In, job.Order, job.Order.Len(), at(v.Memory), number(highest))
	bad, _ := v.fetch(c)
	return bad
}

// Scatter implements primitive.Set.
func (p Primitives) Scatter(c *device.Call, job primitive.Scatter) (bad int) {
	bounds := primitive.IndexBounds(job.Order, job.Out.Len())
	n, targets := job.Order.Len(), int(bounds.Span())+1
	mayRepeat := true
	if markBytes := 4 * ceilDiv(targets, 32); n <= targets && markBytes <= markBytesPerIndex*n {
		k := c.Own("scatter.cu", fmt.Sprintf("markTargets<%s>", element.Word(job.Order.Type.Size)))
		v, marks := newVerdict(c, markBytes)
		launchCheck(c, k, v, bounds, at(marks))
		bad, mayRepeat = v.fetch(c)
	} else {
		bad = p.FirstOutside(c, bounds)
	}
	switch {
	case bad != primitive.AllInside:
	case mayRepeat:
		scatterByClaims(c, job, targets)
	default:
		launchMove(c, "scatter.cu", "scatter", job.Out, job.In, job.Order, n)
	}
	return bad
}

// scatterByClaims finds the last position that names each target, and moves only those.
// Each target has a slot of its own, unless a hash table that stays half empty is smaller.
func scatterByClaims(c *device.Call, job primitive.Scatter, targets int) {
	n := job.Order.Len()
	slots, hashBits := targets, bits.Len(uint(2*n-1))
	if 1<<hashBits < targets {
		slots = 1 << hashBits
	} else {
		hashBits = 0
	}
	k := c.Own("scatter.cu", fmt.Sprintf("claimTargets<%s>", element.Word(job.Order.Type.Size)))
	claims := primitive.Indices(c, slots).Memory
	c.Zero(claims)
	c.Launch(k, threadEach(n), at(claims), at(job.Order.Memory), number(n), number(hashBits))
	launchMove(c, "scatter.cu", "scatterClaimed", job.Out, job.In, job.Order, slots, at(claims), number(hashBits))
}
