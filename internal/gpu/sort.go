package gpu

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

const (
	// A kernel that counts has one such block on each processor: with more, handing in the counts would take longer.
	countThreads, countLoads = 1024, 4

	// planBytes holds a SortPlan of sort_plan.cuh, and keeps what follows it aligned.
	planBytes = 256
	spanBytes = 8
)

// sorting is one sort, with what its kernels have in common.
type sorting struct {
	primitive.Sort
	c                       *device.Call
	card                    *driver.Properties
	n, keyBytes, valueBytes int
	key, value              string // C types
	isFloat                 bool
}

// Sort implements primitive.Set.
//
// One block sorts a short array. A longer one gets the launches of two routes, and the kernels that count its keys
// choose between them, so the host never waits:
//
//	countBuckets, two of sortPass on the top bits, sortGroups    if the keys are spread out
//	countDigits, a sortPass for each digit that varies           if not
func (Primitives) Sort(c *device.Call, job primitive.Sort) {
	s := &sorting{Sort: job, c: c, card: c.Device.Driver.Properties(), n: job.KeysIn.Len(), keyBytes: job.KeysIn.Type.Size, value: "NoValue"}
	s.key, s.isFloat = element.Word(s.keyBytes), job.KeysIn.Type.Class == element.Float
	if job.ValuesOut.Exists() {
		s.value, s.valueBytes = element.Word(job.ValuesOut.Type.Size), job.ValuesOut.Type.Size
	}
	if whole := singleGroup(s.card, s.n, s.keyBytes, s.valueBytes); s.n <= whole.size() {
		s.launchGroups(s.groupsKernel(whole), whole, 1, s.KeysIn, s.ValuesIn, driver.Memory{}, driver.Memory{})
		return
	}
	s.inPasses()
}

// bucketRoute returns the sizes for the route of countBuckets, or 0 bits if no keys could gain from it.
func (s *sorting) bucketRoute(tile sortTile) (bits int, group sortGroup) {
	// Below this, a pass saved is worth less than the two launches added.
	fewest := s.card.Processors * (64 << 10) / (s.keyBytes * s.keyBytes / 4)
	if s.n < fewest || s.HighBit-s.LowBit < 8*s.keyBytes || tile.countBytes > 4 {
		return 0, group
	}
	bits = chooseBucketBits(s.card, s.n)
	if group = chooseGroup(s.card, s.n>>bits, s.keyBytes, s.valueBytes); !group.holds(s.n >> bits) {
		return 0, group
	}
	return bits, group
}

func (s *sorting) inPasses() {
	c, tile := s.c, chooseTile(s.card, s.n, s.keyBytes, s.valueBytes)
	var bucketBits int
	var group sortGroup
	if s.keyBytes >= 4 {
		bucketBits, group = s.bucketRoute(tile)
	}

	// Whatever may fail comes before the first write.
	countType := element.Word(tile.countBytes)
	countDigits := c.Own("digit_counts.cu", "countDigits<%v, %v, %v, %v, %v>", s.key, s.isFloat, countType, countThreads, countLoads)
	sortPass := c.Own("radix_sort.cu", "sortPass<%v, %v, %v, %v, %v, %v, %v, %v>",
		s.key, s.isFloat, s.value, countType, tile.threads, tile.rows, tile.blocksPerProcessor, tile.sharedBytes())
	var countBuckets, sortGroups device.Kernel
	var groups driver.Memory
	totalsBytes := 0
	if bucketBits > 0 {
		countBuckets = c.Own("bucket_counts.cu", "countBuckets<%v, %v, %v, %v>", s.key, s.isFloat, countThreads, countLoads)
		sortGroups = s.groupsKernel(group)
		groups, totalsBytes = c.Scratch(spanBytes<<bucketBits), 4<<bucketBits
	}
	passes, tiles := ceilDiv(s.HighBit-s.LowBit, primitive.DigitBits), ceilDiv(s.n, tile.size())
	keys, values := newRoute(c, s.KeysOut, s.KeysIn, passes), newRoute(c, s.ValuesOut, s.ValuesIn, passes)

	// One block of memory, so that one call clears it.
	rowBytes := digits * tile.countBytes
	state := c.Scratch(planBytes + totalsBytes + (s.keyBytes+tiles)*rowBytes)
	c.Zero(state)
	take := func(size int) (part driver.Memory) {
		part, state = state.Slice(0, size), state.Slice(size, state.Size-size)
		return part
	}
	plan, totals, counts, chain := take(planBytes), take(totalsBytes), take(s.keyBytes*rowBytes), take(tiles*rowBytes)

	n, flip, lowBit, highBit := number(s.n), number(s.Flip()), number(s.LowBit), number(s.HighBit)
	if bucketBits > 0 {
		shape := device.Blocks(s.card.Processors, countThreads)
		shape.SharedBytes = bucketBytes(bucketBits)
		c.Launch(countBuckets, shape, at(plan), at(groups), at(counts), at(totals),
			at(s.KeysIn.Memory), n, flip, number(bucketBits), number(group.size()))
	}
	blocks := min(ceilDiv(s.KeysIn.Size, countThreads*countLoads*packBytes), s.card.Processors)
	c.Launch(countDigits, device.Blocks(blocks, countThreads), at(counts), at(plan), at(s.KeysIn.Memory), n, flip, lowBit, highBit)

	keys.start(c)
	values.start(c)
	shape := device.Blocks(tiles, tile.threads)
	shape.SharedBytes = tile.sharedBytes()
	for pass := range passes {
		c.Launch(sortPass, shape,
			at(keys.to(pass).Memory), at(keys.to(pass-1).Memory), at(keys.in.Memory),
			at(values.to(pass).Memory), at(values.to(pass-1).Memory), at(values.in.Memory),
			n, flip, lowBit, highBit, at(plan), number(passes-1-pass), number(keys.source()), at(counts), at(chain))
	}
	if bucketBits > 0 {
		s.launchGroups(sortGroups, group, group.blocksPerProcessor*s.card.Processors, s.KeysOut, s.ValuesOut, plan, groups)
	}
}

func (s *sorting) groupsKernel(g sortGroup) device.Kernel {
	return s.c.Own("group_sort.cu", "sortGroups<%v, %v, %v, %v, %v, %v, %v, %v>",
		s.key, s.isFloat, s.value, g.threads, g.rows, g.binBits, g.blocksPerProcessor, g.sharedBytes())
}

func (s *sorting) launchGroups(k device.Kernel, g sortGroup, blocks int, keys, values primitive.Array, plan, groups driver.Memory) {
	shape := device.Blocks(blocks, g.threads)
	shape.SharedBytes = g.sharedBytes()
	s.c.Launch(k, shape, at(s.KeysOut.Memory), at(keys.Memory), at(s.ValuesOut.Memory), at(values.Memory),
		number(s.n), number(s.Flip()), number(s.LowBit), number(s.HighBit), at(plan), at(groups))
}
