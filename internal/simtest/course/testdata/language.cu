// Parts of C++ that compile to something other than straight arithmetic.

#define INDEX_OR_RETURN(i)                       \
  int i = blockIdx.x * blockDim.x + threadIdx.x; \
  if (i >= n) return

struct Settings {
  char offset;
  double scale;
  short lowest;
  int highest;
};

__global__ void structParameter(Settings settings, const int* in, int* out, int n) {
  INDEX_OR_RETURN(i);
  out[i] = min(max(int(in[i] * settings.scale) + settings.offset, settings.lowest), settings.highest);
}

__global__ void vectorParameters(uchar3 steps, float4 plane, short2 origin, float* out, int n) {
  INDEX_OR_RETURN(i);
  out[i] = plane.x * (i % steps.x - origin.x) + plane.y * (i % steps.y - origin.y) + plane.z * steps.z + plane.w;
}

struct Lookup {
  int size;
  int entries[13];
};

__global__ void indexedParameter(Lookup lookup, const int* in, int* out, int n) {
  INDEX_OR_RETURN(i);
  out[i] = lookup.entries[in[i] % lookup.size];
}

// Writing to a parameter gives each thread its own copy.
__global__ void changedParameter(Lookup lookup, const int* in, int* out, int n) {
  INDEX_OR_RETURN(i);
  lookup.entries[i % lookup.size] = -1;
  out[i] = lookup.entries[in[i] % lookup.size];
}

struct Particle {
  float position[3], velocity[3];
  int bounces;
};

__global__ void arrayOfStructs(Particle* particles, float dt, int n) {
  INDEX_OR_RETURN(i);
  Particle p = particles[i];
  for (int axis = 0; axis < 3; axis++) {
    p.position[axis] += p.velocity[axis] * dt;
    if (fabsf(p.position[axis]) > 1) p.velocity[axis] = -p.velocity[axis], p.bounces++;
  }
  particles[i] = p;
}

__device__ int primes[5] = {2, 3, 5, 7, 11};
__device__ const int* lastPrimes = primes + 2;
__device__ int multiplier;
__device__ unsigned long long grandTotal;

__global__ void deviceVariables(const int* in, int* out, int n) {
  INDEX_OR_RETURN(i);
  out[i] = primes[in[i] % 5] * multiplier + lastPrimes[i % 3] + "gpu"[in[i] % 3];
  atomicAdd(&grandTotal, out[i]);
}

__device__ __noinline__ int sumOfThree(const int* values) { return values[0] + values[1] + values[2]; }

// One function reads global, shared and local memory through the same pointer.
__global__ void genericPointers(const int* in, int* out, int n) {
  __shared__ int doubled[64][3];
  INDEX_OR_RETURN(i);
  int negated[3];
  for (int k = 0; k < 3; k++) doubled[threadIdx.x][k] = 2 * in[i + k], negated[k] = -in[i + k];
  out[i] = sumOfThree(i % 3 == 0 ? in + i : i % 3 == 1 ? doubled[threadIdx.x] : negated);
}

__device__ int fibonacci(int k) { return k < 2 ? k : fibonacci(k - 1) + fibonacci(k - 2); }

__global__ void recursion(const int* in, int* out, int n) {
  INDEX_OR_RETURN(i);
  out[i] = fibonacci(in[i] % 8);
}

struct Summary {
  long long sum;
  short count;
  unsigned char lowBits;
  float last;
};

__device__ __noinline__ Summary including(Summary s, int value) {
  return {s.sum + value, short(s.count + 1), (unsigned char)(s.lowBits ^ value), float(value)};
}

__global__ void structsByValue(const int* in, int* out, int n) {
  INDEX_OR_RETURN(i);
  Summary s = {};
  for (int k = 0; k <= i % 3; k++) s = including(s, in[i + k]);
  out[i] = s.sum * s.count + s.lowBits - int(s.last);
}

typedef int (*Operation)(int, int);
__device__ int plus(int a, int b) { return a + b; }
__device__ int minus(int a, int b) { return a - b; }
__device__ int times(int a, int b) { return a * b; }
__device__ Operation operations[] = {plus, minus, times};

__global__ void functionPointers(const int* in, int* out, int n) {
  INDEX_OR_RETURN(i);
  out[i] = operations[in[i] % 3](in[i], i);
}

struct Shape {
  __device__ virtual int area() const = 0;
  __device__ virtual int corners() const { return 4; }
};

struct Square : Shape {
  int side;
  __device__ explicit Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
};

struct Triangle : Shape {
  int base, height;
  __device__ Triangle(int base, int height) : base(base), height(height) {}
  __device__ int area() const override { return base * height / 2; }
  __device__ int corners() const override { return 3; }
};

__device__ __noinline__ int describe(const Shape& shape) { return 10 * shape.area() + shape.corners(); }

__global__ void virtualMethods(const int* in, int* out, int n) {
  INDEX_OR_RETURN(i);
  Square square(in[i]);
  Triangle triangle(in[i], i);
  const Shape* shapes[] = {&square, &triangle};
  out[i] = describe(*shapes[in[i] % 2]);
}

__global__ void bigSwitch(const int* in, int* out, int n) {
  INDEX_OR_RETURN(i);
  int x = in[i];
  switch (x % 16) {
    case 0:
      x += i;
      break;
    case 1:
      x -= i;
      break;
    case 2:
      x *= i;
      break;
    case 3:
      x /= i + 1;
      break;
    case 4:
      x %= i + 1;
      break;
    case 5:
      x <<= i % 8;
      break;
    case 6:
      x = -x >> i % 8;
      break;
    case 7:
      x &= i;
      break;
    case 8:
      x |= i;
      break;
    case 9:
      x ^= i;
      [[fallthrough]];
    case 10:
      x = ~x;
      break;
    case 11:
    case 12:
      x = abs(i - x);
      break;
    case 14:
      return;
    default:
      x = -7;
  }
  out[i] = x;
}

// Row i keeps its first i % 12 bytes, and is filled up with dots.
__global__ void copyAndFill(const char* in, char* out, int n) {
  INDEX_OR_RETURN(i);
  char row[11];
  memset(row, '.', sizeof row);
  memcpy(row, in + 11 * i, i % 12);
  memcpy(out + 11 * i, row, sizeof row);
}

__global__ void divide64(const long long* a, const long long* b, long long* out, int n) {
  INDEX_OR_RETURN(i);
  out[4 * i] = a[i] / b[i];
  out[4 * i + 1] = a[i] % b[i];
  out[4 * i + 2] = (unsigned long long)a[i] / (unsigned long long)b[i];
  out[4 * i + 3] = a[i] / 1000003;
}

__global__ void modularPower(const int* in, int* out, int n, unsigned modulus) {
  INDEX_OR_RETURN(i);
  uint64_t result = 1, base = in[i];
  for (int exponent = i; exponent; exponent >>= 1, base = base * base % modulus) {
    if (exponent & 1) result = result * base % modulus;
  }
  out[i] = result;
}
