// Words that one block writes while others poll them. A word carries its own "ready" mark,
// so no fence is needed: a reader sees all of it or none.
#pragma once

__device__ inline void post(unsigned* box, unsigned word) {
  asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(box), "r"(word) : "memory");
}

__device__ inline void post(unsigned long long* box, unsigned long long word) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(box), "l"(word) : "memory");
}

__device__ inline unsigned peek(const unsigned* box) {
  unsigned word;
  asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(word) : "l"(box) : "memory");
  return word;
}

__device__ inline unsigned long long peek(const unsigned long long* box) {
  unsigned long long word;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(box) : "memory");
  return word;
}
