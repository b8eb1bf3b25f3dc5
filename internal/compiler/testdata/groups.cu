// kernels: sum(in, n, total), vote(out)
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;
using namespace cooperative_groups;

__device__ float sumOver(thread_group group, float *scratch, float x) {
  for (int half = group.size() / 2; half > 0; half /= 2) {
    scratch[group.thread_rank()] = x;
    group.sync();
    if (group.thread_rank() < half) x += scratch[group.thread_rank() + half];
    cg::sync(group);
  }
  return x;
}

__global__ void sum(const float *in, int n, float *total) {
  extern __shared__ float scratch[];
  cg::grid_group grid = cg::this_grid();
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  float x = 0;
  for (int i = grid.thread_rank(); i < n; i += grid.size()) x += in[i];
  x = cg::reduce(warp, x, cg::plus<float>()) + sumOver(block, scratch, x) + sumOver(tiled_partition(block, 8), scratch, x);
  if (warp.thread_rank() == 0) atomicAdd(total, x);
}

__global__ void vote(double *out) {
  auto quad = cg::tiled_partition<4>(cg::tiled_partition<32>(cg::this_thread_block()));
  double x = cg::reduce(quad, out[threadIdx.x], cg::greater<double>());
  out[quad.meta_group_rank()] = quad.shfl_down(x, 1) + quad.shfl(x, 0) + quad.ballot(x > 0) + quad.all(x > 1);
}
