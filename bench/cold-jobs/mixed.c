/* The twin of Mixed.java, with the blocking calls that an MPI program would use. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int steps = atoi(argv[1]), rank, size;
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &size);
  int next = (rank + 1) % size, previous = (rank + size - 1) % size;
  int news[64] = {0};
  long own[4] = {0}, gathered[4 * size], totals[16], checksum = 0;
  signed char outgoing[256 * size], incoming[256 * size];
  float terms[32] = {0}, sums[32] = {0};
  memset(outgoing, 0, sizeof outgoing);

  MPI_Barrier(world);
  double start = MPI_Wtime();
  for (int step = 1, mark = 100; step <= steps; step++) {
    MPI_Barrier(world);

    int root = step % size;
    if (rank == root) news[step % 64] = step;
    MPI_Bcast(news, 64, MPI_INT, root, world);

    own[step % 4] = news[step % 64] + rank;
    MPI_Allgather(own, 4, MPI_LONG, gathered, 4, MPI_LONG, world);

    outgoing[256 * next + step % 256] = (step + rank) % 127;
    MPI_Alltoall(outgoing, 256, MPI_BYTE, incoming, 256, MPI_BYTE, world);

    terms[step % 32] = step % 1000 + rank;
    MPI_Reduce(terms, sums, 32, MPI_FLOAT, MPI_SUM, 0, world);

    long seen = gathered[4 * previous + step % 4] + incoming[256 * previous + step % 256];
    if (rank == 0) seen += (long)sums[step % 32];
    for (int i = 0; i < 16; i++) totals[i] = seen;
    MPI_Allreduce(MPI_IN_PLACE, totals, 16, MPI_LONG, MPI_SUM, world);
    checksum += totals[step % 16];

    if (step == mark || step == steps) {
      if (rank == 0) printf("mixed,%d,%.0f,%ld\n", step, (MPI_Wtime() - start) * 1e6, checksum);
      mark *= 10;
    }
  }
  return MPI_Finalize();
}
