"""CuPy's side of the race. Each line of input is a request, and gets one line of answer."""

import sys
import time
from pathlib import Path

import cupy
import numpy as np
from numpy.typing import NDArray


class Sorter:
    """Holds the keys and their right order, which the race has written to a directory."""

    def __init__(self, directory: Path) -> None:
        self.keys: NDArray[np.uint32] = np.fromfile(directory / "keys", np.uint32)
        self.want: NDArray[np.uint32] = np.fromfile(directory / "want", np.uint32)
        self.out: NDArray[np.uint32] = np.empty_like(self.keys)

    def sort(self) -> str:
        """Return the time from host keys to sorted host keys, as Go writes a duration."""
        self.out.fill(0)
        start = time.perf_counter_ns()
        on_device = cupy.asarray(self.keys)
        on_device.sort()
        on_device.get(out=self.out)
        cupy.cuda.runtime.deviceSynchronize()
        return f"{time.perf_counter_ns() - start}ns"

    def check(self) -> str:
        """Return how many keys the latest sort has wrong."""
        return str(np.count_nonzero(self.out != self.want))


def main() -> None:
    """Wait for the request to load, and then sort and check until the input ends."""
    if not sys.stdin.readline():
        return
    sorter = Sorter(Path(sys.argv[1]))
    print(cupy.__version__, flush=True)
    answer = {"sort": sorter.sort, "check": sorter.check}
    for request in sys.stdin:
        print(answer[request.strip()](), flush=True)


if __name__ == "__main__":
    main()
