// One warp makes COUNT requests to shared memory. The slots give each lane its element for each request.

enum Access { Load, Store, Atomic };

// Lanes with a negative slot sit out. The accesses are volatile so that none is merged, narrowed or moved.
#define IF_ACTIVE(instruction)                                               \
  asm volatile("{ .reg .pred p; setp.ge.s32 p, %5, 0; @p " instruction "; }" \
               : "+r"(v.x), "+r"(v.y), "+r"(v.z), "+r"(v.w), "+l"(wide)      \
               : "r"(slot), "r"(base + slot * Size))

template <int Size, int A>
__global__ void arrange(unsigned* out, const int* slots) {
  __shared__ uint4 s[256];
  unsigned base = __cvta_generic_to_shared(s);
  uint4 v = {threadIdx.x, 1, 2, 3};
  unsigned long long wide = threadIdx.x;
#pragma unroll
  for (int i = 0; i < COUNT; i++) {
    int slot = slots[i * 32 + threadIdx.x];
    if (A == Load && Size == 1) IF_ACTIVE("ld.volatile.shared.u8 %0, [%6]");
    if (A == Load && Size == 2) IF_ACTIVE("ld.volatile.shared.u16 %0, [%6]");
    if (A == Load && Size == 4) IF_ACTIVE("ld.volatile.shared.u32 %0, [%6]");
    if (A == Load && Size == 8) IF_ACTIVE("ld.volatile.shared.u64 %4, [%6]");
    if (A == Load && Size == 16) IF_ACTIVE("ld.volatile.shared.v4.u32 {%0, %1, %2, %3}, [%6]");
    if (A == Store && Size == 1) IF_ACTIVE("st.volatile.shared.u8 [%6], %0");
    if (A == Store && Size == 2) IF_ACTIVE("st.volatile.shared.u16 [%6], %0");
    if (A == Store && Size == 4) IF_ACTIVE("st.volatile.shared.u32 [%6], %0");
    if (A == Store && Size == 8) IF_ACTIVE("st.volatile.shared.u64 [%6], %4");
    if (A == Store && Size == 16) IF_ACTIVE("st.volatile.shared.v4.u32 [%6], {%0, %1, %2, %3}");
    if (A == Atomic && Size == 4) IF_ACTIVE("atom.shared.add.u32 %0, [%6], %0");
    if (A == Atomic && Size == 8) IF_ACTIVE("atom.shared.exch.b64 %4, [%6], %4");
    __syncwarp();
    out[threadIdx.x] = v.x + v.y + v.z + v.w + wide + (wide >> 32);
  }
}
