"""With the arguments N CHUNK, prints how many empty tasks end in a second, in the last of three passes."""
import sys
import time

from mpi4py.futures import MPIPoolExecutor


def empty(task):
    return task


if __name__ == "__main__":
    count, chunk = map(int, sys.argv[1:])
    with MPIPoolExecutor() as pool:
        for _ in range(3):
            start = time.perf_counter()
            list(pool.map(empty, range(count), chunksize=chunk))
            seconds = time.perf_counter() - start
    print(count / seconds)
