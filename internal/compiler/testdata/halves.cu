// kernels: axpy(a, x, y), mixed(x, b, out)
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__global__ void axpy(half a, const half2 *x, half2 *y) {
  int i = threadIdx.x;
  y[i] = __hfma2(__half2half2(a), __ldg(&x[i]), y[i]) + __shfl_xor_sync(~0u, y[i], 1);
  atomicAdd(y, -y[i]);
}

__global__ void mixed(__half *x, __nv_bfloat16 *b, float *out) {
  __shared__ half tile[32];
  half sum = 0;
  tile[threadIdx.x] = 1.5;
  sum += x[0] * __float2half(2.f) / hsqrt(tile[1]);
  if (sum > x[1] && sum != x[2]) atomicAdd(x, __hfma(sum, sum, sum));
  b[0] = b[1] * __float2bfloat16(out[0]) + __nv_bfloat16(3);
  out[0] = __half2float(sum) + (float)b[0] + __hadd(1, 2) + __shfl_down_sync(~0u, out[1], 1);
}
