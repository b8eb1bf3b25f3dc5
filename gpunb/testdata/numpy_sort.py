"""Sort a file of uint32 keys with NumPy once for each line of input, and print the seconds that each sort takes.

The first line printed is NumPy's version. When the input ends, the sorted keys replace the file.
"""

import sys
import time

import numpy

unsorted = numpy.fromfile(sys.argv[1], dtype=numpy.uint32)
keys = unsorted.copy()
keys.sort()
print(numpy.__version__, flush=True)
for _ in sys.stdin:
    keys[:] = unsorted
    start = time.perf_counter()
    keys.sort()
    print(time.perf_counter() - start, flush=True)
keys.tofile(sys.argv[1])
