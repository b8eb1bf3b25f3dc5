// Source that draws as many forms of PTX from NVRTC as it can.
struct Shape {
  __device__ virtual int sides() const { return 0; }
};
struct Square : Shape {
  __device__ int sides() const override { return 4; }
};
#pragma pack(push, 1)
struct Packed {
  char tag;
  int* where;
};
#pragma pack(pop)

__device__ int table[2][3] = {{1, 2, 3}, {4}};
__device__ int* inside = &table[1][1];
__device__ Packed packed = {7, &table[0][2]};
__device__ const char* words[] = {"one", "two"};
__constant__ double scale = -2.5;
__managed__ float shared_with_host = 1;

__device__ __noinline__ float twice(float x) { return 2 * x; }
__device__ __noinline__ float thrice(float x) { return 3 * x; }
__device__ float (*steps[])(float) = {twice, thrice};
[[noreturn]] __device__ __noinline__ void stop() {
  __trap();
  __builtin_unreachable();
}

__device__ __forceinline__ int countDown(int n) {
  asm volatile(
      "{ .reg .pred done; .reg.b32 t; mov.b32 t, %0;\n"
      "again: sub.s32 t, t, (1 << 1) - 1; setp.le.s32 done, t, 0; @!done bra again;\n"
      "ld.global.L1::no_allocate.u32 t, [table + 4]; mov.b32 %0, t; }"
      : "+r"(n));
  return n;
}

__global__ void __launch_bounds__(128, 2) everything(float* out, int n, cudaTextureObject_t texture) {
  extern __shared__ int dynamic[];
  Square square;
  Shape plain, *shape = n > 1 ? &square : &plain;
  float x = steps[n](out[0]) + shape->sides() + countDown(n) + countDown(n + 1);
#pragma unroll 1
  for (int i = 0; i < n; i++) {
    switch (dynamic[i]) {
      case 0:
        x += sinf(x);
        break;
      case 1:
        x += pow(scale, x);
        break;
      case 2:
        x += tex2D<float>(texture, x, 1);
        break;
      case 3:
        x += __ldg(out + i);
        break;
      case 4:
        x += __shfl_xor_sync(~0u, x, 1) + __vabsdiffu4(n, i);
        break;
      case 5:
        x += __syncthreads_count(i) + warpSize + clock64();
        break;
      case 6:
        stop();
    }
  }
  assert(x > 0);
  printf("%s %d\n", words[n], *inside + *packed.where);
  out[threadIdx.x] = x + shared_with_host;
}
