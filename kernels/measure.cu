// The kernels with which package bench measures a GPU itself.

__global__ void doNothing() {}

// Keeps the GPU from starting later work, so that the host can queue all of that first.
__global__ void holdQueue(unsigned long long nanoseconds) {
  unsigned long long start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do {
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  } while (now - start < nanoseconds);
}

// Each thread does kChains * kUnrolled multiply-adds a lap. Independent chains hide the latency of each step.
constexpr int kChains = 8, kUnrolled = 32;

// The factor comes from the host and the sum may be stored, so that the compiler can leave nothing out.
__global__ void multiplyAdds(float* unused, int laps, float factor) {
  float x[kChains];
#pragma unroll
  for (int i = 0; i < kChains; i++) x[i] = threadIdx.x + i;
  for (int lap = 0; lap < laps; lap++) {
#pragma unroll
    for (int i = 0; i < kChains * kUnrolled; i++) x[i % kChains] = fmaf(x[i % kChains], factor, 1.0f);
  }
  float sum = 0;
#pragma unroll
  for (int i = 0; i < kChains; i++) sum += x[i];
  if (sum < 0) *unused = sum;
}
