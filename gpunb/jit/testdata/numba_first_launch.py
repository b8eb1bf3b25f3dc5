"""Print the seconds that the GPU takes to start, and then those of the first launch of a kernel in Numba."""

import time

import numpy

numpy.row_stack = numpy.vstack  # some releases of Numba need this name, which NumPy has dropped

from numba import cuda  # it reads the name above


def vec_add(a, b, c):
    i = cuda.grid(1)
    if i < c.size:
        c[i] = a[i] + b[i]


n = 102_400
a, b = numpy.random.default_rng(1).random((2, n), dtype=numpy.float32)
c = numpy.zeros_like(a)

start = time.perf_counter()
cuda.to_device(a[:1])  # a copy needs the context, but no compiler
cuda.synchronize()
ready = time.perf_counter()
cuda.jit(vec_add)[(n + 255) // 256, 256](a, b, c)
cuda.synchronize()
took = time.perf_counter() - ready

numpy.testing.assert_array_equal(c, a + b)
print(ready - start, took)
