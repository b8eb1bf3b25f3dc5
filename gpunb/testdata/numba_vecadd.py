"""Print the seconds that Numba's simulator takes to add two vectors of the given length."""

import os
import sys
import time

os.environ["NUMBA_ENABLE_CUDASIM"] = "1"

import numpy

numpy.row_stack = numpy.vstack  # some releases of Numba need this name, which NumPy has dropped

from numba import cuda  # it reads the two settings above


@cuda.jit
def vec_add(a, b, c, n):
    i = cuda.blockIdx.x * cuda.blockDim.x + cuda.threadIdx.x
    if i < n:
        c[i] = a[i] + b[i]


n = int(sys.argv[1])
a, b = numpy.random.default_rng(1).random((2, n), dtype=numpy.float32)
c = numpy.zeros_like(a)
start = time.perf_counter()
vec_add[(n + 255) // 256, 256](a, b, c, n)
took = time.perf_counter() - start
numpy.testing.assert_array_equal(c, a + b)
print(took)
