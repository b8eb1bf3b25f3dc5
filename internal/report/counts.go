package report

// Counts is the work of a line or a whole launch. Its instructions are those of PTX.
type Counts struct {
	// Instructions counts one for each warp, and ActiveLanes one for each of the warp's threads that took part.
	Instructions, ActiveLanes int
	// Branches counts the conditional branches of warps, and DivergentBranches those where a warp's threads parted.
	Branches, DivergentBranches int
	// Barriers counts one each time that a block passes __syncthreads.
	Barriers int
	// Flops counts the threads' floating-point operations. A fused multiply-add is two.
	Flops int
	// Loads, Stores and Atomics are the accesses to global memory.
	Loads, Stores, Atomics Traffic
	// SharedRequests counts the warps' accesses to shared memory, and BankConflicts the extra passes that they needed.
	SharedRequests, BankConflicts int
}

// Traffic is accesses to global memory.
type Traffic struct {
	// Requests counts one for each warp, and Sectors the 32-byte pieces of memory that each request touched.
	Requests, Sectors int
	// Bytes is what the threads asked for.
	Bytes int
}

// LineCounts is the work of one line of the source.
type LineCounts struct {
	File string
	Line int
	Counts
}

// Global returns the loads, stores and atomics together.
func Global(c *Counts) Traffic {
	all := c.Loads
	all.add(c.Stores)
	all.add(c.Atomics)
	return all
}

// Add adds the work of from to that of to.
func Add(to, from *Counts) {
	to.Instructions += from.Instructions
	to.ActiveLanes += from.ActiveLanes
	to.Branches += from.Branches
	to.DivergentBranches += from.DivergentBranches
	to.Barriers += from.Barriers
	to.Flops += from.Flops
	to.Loads.add(from.Loads)
	to.Stores.add(from.Stores)
	to.Atomics.add(from.Atomics)
	to.SharedRequests += from.SharedRequests
	to.BankConflicts += from.BankConflicts
}

func (t *Traffic) add(from Traffic) {
	t.Requests += from.Requests
	t.Sectors += from.Sectors
	t.Bytes += from.Bytes
}

// Advice is a remark on code that is legal but wasteful or suspect.
type Advice struct {
	// File and Line are the place in the source. Line is 0 for advice on the whole launch.
	File string
	Line int
	// Message says what was seen and what to try.
	Message string
}

// Request is one access of one warp to global or shared memory.
type Request struct {
	Shared bool
	// Verb is "load", "store" or "atomic".
	Verb string
	// Size is the number of bytes for each lane.
	Size  int
	Lanes []LaneAccess // the active ones, in order
	// Cost is in sectors for global memory and in passes for shared. Least is the cost of the best layout for these lanes.
	Cost, Least int
}

// LaneAccess is one thread's part of a Request.
type LaneAccess struct {
	Lane int
	// Array and Index name the element, and Element is how the source would write it, such as "tile[2][3]".
	Array   string
	Index   int
	Element string
	// Offset counts bytes from the start of the block's shared memory, or from the 256-byte boundary at or below the
	// array's start. So Offset/4%32 is a bank, and Offset/32 one of the array's sectors.
	Offset int
}
