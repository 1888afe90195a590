/* The twin of Solver.java, with the blocking calls that an MPI program would use. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int steps = atoi(argv[1]), rank, size;
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &size);
  int next = (rank + 1) % size, previous = (rank + size - 1) % size;
  double edge[128] = {0}, ghosts[128] = {0}, checksum = 0;

  MPI_Barrier(world);
  double start = MPI_Wtime();
  for (int step = 1, mark = 100; step <= steps; step++) {
    double own = step, sum, largest;
    edge[step % 128] = step + rank;
    MPI_Sendrecv(edge, 128, MPI_DOUBLE, next, 0, ghosts, 128, MPI_DOUBLE, previous, 0, world, MPI_STATUS_IGNORE);
    MPI_Allreduce(&ghosts[step % 128], &sum, 1, MPI_DOUBLE, MPI_SUM, world);
    checksum += sum;
    MPI_Allreduce(&own, &largest, 1, MPI_DOUBLE, MPI_MAX, world);
    checksum -= largest;

    if (step == mark || step == steps) {
      if (rank == 0) printf("solver,%d,%.0f,%ld\n", step, (MPI_Wtime() - start) * 1e6, (long)checksum);
      mark *= 10;
    }
  }
  return MPI_Finalize();
}
