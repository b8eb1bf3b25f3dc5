package code

// An address carries the object that it was derived from, so that running off the end of one array is
// seen even where a GPU would land in the next. Its top four bits give the space:
//
//	0 to 7  global: a 15-bit tag for the array, then the device's own 48-bit address
//	0xD     shared: the low 32 bits hold the object's number plus 1, and a biased 24-bit offset in the block's memory
//	0xE     local: the frame's start in 12 bits, the object in 10, and a biased offset in the frame, of which 32 bits count
//	0xF     a function
const (
	spaceShift   = 60
	sharedPrefix = 0xD<<spaceShift | 1<<40
	localPrefix  = 0xE << spaceShift
	callPrefix   = 0xF << spaceShift

	sharedObjectShift = 24
	sharedBias        = 1 << (sharedObjectShift - 1)
	maxSharedObjects  = 255

	frameShift       = 48
	localObjectShift = 38
	localBias        = 1<<(localObjectShift-1) | 1<<31
	maxLocalObjects  = 1 << (frameShift - localObjectShift)

	// LocalObjectBits are the same in all addresses of one local object.
	LocalObjectBits = 1<<64 - 1<<localObjectShift
	// TagShift is where a global address keeps its tag.
	TagShift = 48
	// FrameAlign divides the size of every stack frame.
	FrameAlign = 64
	// MaxStackBytes limits a thread's local memory.
	MaxStackBytes = FrameAlign << (spaceShift - frameShift)
	// MaxSharedBytes limits a block's shared memory, and is more than any card has.
	MaxSharedBytes = 1 << 20
)

// SpaceOf returns the space that a generic address is in.
func SpaceOf(address uint64) Space {
	switch address >> spaceShift {
	case sharedPrefix >> spaceShift:
		return Shared
	case localPrefix >> spaceShift:
		return Local
	}
	return Global
}

// SharedObject returns the index in Program.Shared that an address comes from, which may be out of range, and the
// low 32 bits of the address that the start of shared memory has for that object.
func SharedObject(address uint64) (object int, origin uint64) {
	object = int(uint32(address)>>sharedObjectShift) - 1
	return object, sharedOrigin(object)
}

func sharedOrigin(object int) uint64 { return uint64(object+1)<<sharedObjectShift | sharedBias }

// LocalObject returns the index in Program.Locals that an address comes from, which may be out of range, where its
// frame starts in the stack, and the low 32 bits of that start's address.
func LocalObject(address uint64) (object, frame int, origin uint64) {
	frame = int(address>>frameShift) % (MaxStackBytes / FrameAlign) * FrameAlign
	return int(address>>localObjectShift) % maxLocalObjects, frame, localBias & (1<<32 - 1)
}

// FrameBits is what the addresses in a frame that starts there have in common.
func FrameBits(frame int) uint64 { return uint64(frame/FrameAlign) << frameShift }

func localAddress(object, offset int) uint64 {
	return localPrefix + uint64(object)<<localObjectShift + localBias + uint64(offset)
}

// ParamsAddress is where a kernel that takes the address of a parameter finds them.
const ParamsAddress = 0x7fff<<TagShift | 1<<46

// Tag marks an address as coming from the array that starts at start.
func Tag(start uint64) uint64 { return (start*0x9e3779b97f4a7c15>>TagShift%0x7ffe + 1) << TagShift }

// VariableAddress depends on the name alone, so that two builds of one source agree on it. FunctionAddress does too.
func VariableAddress(name string) uint64 {
	h := hash(name)
	return Tag(h) | 1<<47 | (h%(1<<13)+1)<<33
}

// FunctionAddress is the value of a pointer to the function.
func FunctionAddress(name string) uint64 { return callPrefix | hash(name)>>8<<4 }

// hash is FNV-1a, whose package would be one more for every cell to load.
func hash(name string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(name) {
		h = (h ^ uint64(name[i])) * 1099511628211
	}
	return h
}
