// Image filters. A coordinate outside the image means the nearest pixel inside.

#define PIXEL_OR_RETURN(x, y)                    \
  int x = blockIdx.x * blockDim.x + threadIdx.x; \
  int y = blockIdx.y * blockDim.y + threadIdx.y; \
  if (x >= w || y >= h) return

template <class Pixel>
__device__ Pixel clamped(const Pixel* image, int x, int y, int w, int h) {
  return image[min(max(y, 0), h - 1) * w + min(max(x, 0), w - 1)];
}

// The fused operations are spelled out, as compilers differ on which product of a sum they fuse.
__global__ void grey(const uchar3* in, uchar* out, int w, int h) {
  PIXEL_OR_RETURN(x, y);
  uchar3 p = in[y * w + x];
  out[y * w + x] = fmaf(0.299f, p.x, fmaf(0.587f, p.y, 0.114f * p.z));
}

__global__ void boxBlur(const uchar4* in, uchar4* out, int w, int h, int radius) {
  PIXEL_OR_RETURN(x, y);
  int4 sum = {0, 0, 0, 0};
  int count = 0;
  for (int dy = -radius; dy <= radius; dy++) {
    for (int dx = -radius; dx <= radius; dx++, count++) {
      uchar4 p = clamped(in, x + dx, y + dy, w, h);
      sum = make_int4(sum.x + p.x, sum.y + p.y, sum.z + p.z, sum.w + p.w);
    }
  }
  out[y * w + x] = make_uchar4(sum.x / count, sum.y / count, sum.z / count, sum.w / count);
}

__global__ void sobel(const uchar* in, uchar* out, int w, int h) {
  PIXEL_OR_RETURN(x, y);
  const int weights[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
  int gx = 0, gy = 0;
  for (int r = 0; r < 3; r++) {
    for (int c = 0; c < 3; c++) {
      int p = clamped(in, x + c - 1, y + r - 1, w, h);
      gx += weights[r][c] * p;
      gy += weights[c][r] * p;
    }
  }
  out[y * w + x] = (uchar)fminf(sqrtf((float)(gx * gx + gy * gy)) / 2, 255.0f);
}

__global__ void median(const uchar* in, uchar* out, int w, int h) {
  PIXEL_OR_RETURN(x, y);
  uchar window[9];
  for (int k = 0; k < 9; k++) {
    uchar p = clamped(in, x + k % 3 - 1, y + k / 3 - 1, w, h);
    int at = k;
    for (; at > 0 && window[at - 1] > p; at--) window[at] = window[at - 1];
    window[at] = p;
  }
  out[y * w + x] = window[4];
}

// Neighbouring threads write different bytes of one word of shared memory.
__global__ void dilateTiled(const uchar* in, uchar* out, int w, int h) {
  __shared__ uchar tile[10][10];
  for (int k = threadIdx.y * 8 + threadIdx.x; k < 100; k += 64) {
    tile[k / 10][k % 10] = clamped(in, blockIdx.x * 8 + k % 10 - 1, blockIdx.y * 8 + k / 10 - 1, w, h);
  }
  __syncthreads();
  PIXEL_OR_RETURN(x, y);
  int brightest = 0;
  for (int k = 0; k < 9; k++) brightest = max(brightest, tile[threadIdx.y + k / 3][threadIdx.x + k % 3]);
  out[y * w + x] = brightest;
}

__global__ void swapRedAndBlue(uchar3* image, int w, int h) {
  PIXEL_OR_RETURN(x, y);
  uchar3& p = image[y * w + x];
  p = make_uchar3(p.z, p.y, p.x);
}

// Doubles a w/2 x h/2 image. All weights are sixteenths, so nothing is rounded before the end.
__global__ void bilinearZoom(const uchar* in, uchar* out, int w, int h) {
  PIXEL_OR_RETURN(x, y);
  float u = (x + 0.5f) / 2 - 0.5f, v = (y + 0.5f) / 2 - 0.5f;
  int left = floorf(u), top = floorf(v);
  auto along = [=](int row) {
    return (left + 1 - u) * clamped(in, left, row, w / 2, h / 2) +
           (u - left) * clamped(in, left + 1, row, w / 2, h / 2);
  };
  out[y * w + x] = roundf((top + 1 - v) * along(top) + (v - top) * along(top + 1));
}

__global__ void mandelbrot(uchar* out, int w, int h, double step, int limit) {
  PIXEL_OR_RETURN(x, y);
  double cr = -2 + x * step, ci = -1 + y * step, zr = 0, zi = 0;
  int count = 0;
  while (count < limit && zr * zr + zi * zi <= 4) {
    double next = zr * zr - zi * zi + cr;
    zi = 2 * zr * zi + ci;
    zr = next;
    count++;
  }
  out[y * w + x] = count;
}
