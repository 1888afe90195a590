/* A rank of bench/toolkit for any MPI. It is the twin of Rank.java, which explains the method. Keep the two the same. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define W MPI_COMM_WORLD
#define TURN_SECONDS 0.1

enum { NEIGHBOURS, PERSISTENT, ALLTOALLW, ALLREDUCE, FACES = 6 };

static int rank, ranks, length, *ones, *zeros;
static double *cells, *into;
static MPI_Comm grid;
static MPI_Datatype *sent, *received;
static MPI_Request requests[2 * FACES];

static int first(int size, int parts, int part) { return part * (size / parts) + (part < size % parts ? part : size % parts); }
static int extent(int size, int parts, int part) { return first(size, parts, part + 1) - first(size, parts, part); }

static MPI_Datatype subarray(int *sizes, int *extents, int *starts) {
  MPI_Datatype type;
  MPI_Type_create_subarray(3, sizes, extents, starts, MPI_ORDER_C, MPI_DOUBLE, &type);
  MPI_Type_commit(&type);
  return type;
}

static void call(int way) {
  static MPI_Aint places[FACES];
  static MPI_Status statuses[2 * FACES];
  switch (way) {
    case NEIGHBOURS: MPI_Neighbor_alltoallw(cells, ones, places, sent, cells + 1, ones, places, received, grid); break;
    case PERSISTENT: MPI_Startall(2 * FACES, requests), MPI_Waitall(2 * FACES, requests, statuses); break;
    case ALLTOALLW: MPI_Alltoallw(cells, ones, zeros, sent, into, ones, zeros, received, W); break;
    case ALLREDUCE: MPI_Allreduce(MPI_IN_PLACE, cells, 2 * length, MPI_FLOAT, MPI_SUM, W);
  }
}

static double seconds(int way) {
  double end = MPI_Wtime() + TURN_SECONDS, spent = 0;
  for (int calls = 0;; calls++) {
    for (int i = 0; i < length; i += 8) cells[i]++;
    int over = calls > 0 && MPI_Wtime() > end;
    MPI_Allreduce(MPI_IN_PLACE, &over, 1, MPI_INT, MPI_MAX, W);
    if (over) {
      spent /= calls;
      MPI_Allreduce(MPI_IN_PLACE, &spent, 1, MPI_DOUBLE, MPI_MAX, W);
      return spent;
    }
    MPI_Barrier(W);
    double start = MPI_Wtime();
    call(way);
    spent += MPI_Wtime() - start;
  }
}

/* The better of a neighbour collective and persistent requests. */
static double exchange(int size, int wraps) {
  int parts[3] = {0}, periodic[3] = {wraps, wraps, wraps}, at[3], sizes[3];
  MPI_Dims_create(ranks, 3, parts);
  MPI_Cart_create(W, 3, parts, periodic, 0, &grid);
  MPI_Cart_coords(grid, rank, 3, at);
  for (int axis = 0; axis < 3; axis++) sizes[axis] = extent(size, parts[axis], at[axis]) + 2;
  length = sizes[0] * sizes[1] * sizes[2];
  for (int face = 0; face < FACES; face++) {
    int axis = face / 2, up = face % 2, peers[2], starts[3] = {1, 1, 1}, extents[3] = {sizes[0] - 2, sizes[1] - 2, sizes[2] - 2};
    MPI_Datatype ghosts;
    extents[axis] = 1;
    starts[axis] = up ? sizes[axis] - 2 : 1, sent[face] = subarray(sizes, extents, starts);
    starts[axis] = up ? sizes[axis] - 1 : 0, ghosts = subarray(sizes, extents, starts);
    /* MPI refuses one address for both buffers, so the ghosts count from the second cell. */
    MPI_Type_create_hindexed_block(1, 1, (MPI_Aint[]){-(MPI_Aint)sizeof *cells}, ghosts, &received[face]);
    MPI_Type_commit(&received[face]);
    MPI_Cart_shift(grid, axis, 1, &peers[0], &peers[1]);
    MPI_Recv_init(cells, 1, ghosts, peers[up], face ^ 1, grid, &requests[face]);
    MPI_Send_init(cells, 1, sent[face], peers[up], face, grid, &requests[FACES + face]);
  }
  double collective = seconds(NEIGHBOURS), persistent = seconds(PERSISTENT);
  return collective < persistent ? collective : persistent;
}

static double redistribute(int size) {
  int own = extent(size, ranks, rank);
  length = own * size * size;
  for (int r = 0; r < ranks; r++) {
    int theirs = extent(size, ranks, r), start = first(size, ranks, r);
    sent[r] = subarray((int[]){own, size, size}, (int[]){own, theirs, size}, (int[]){0, start, 0});
    received[r] = subarray((int[]){size, own, size}, (int[]){theirs, own, size}, (int[]){start, 0, 0});
  }
  call(ALLTOALLW);
  return seconds(ALLTOALLW);
}

static FILE *open_pipe(const char *folder, const char *name, const char *mode) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *pipe = fopen(path, mode);
  if (!pipe) perror(path), MPI_Abort(W, 1);
  return pipe;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(W, &rank);
  MPI_Comm_size(W, &ranks);
  int blocks = ranks + FACES;
  ones = calloc(blocks, sizeof *ones), zeros = calloc(blocks, sizeof *zeros);
  sent = calloc(blocks, sizeof *sent), received = calloc(blocks, sizeof *received);
  for (int i = 0; i < blocks; i++) ones[i] = 1;
  /* Room for the largest grid. Only what a test touches takes memory. */
  cells = calloc(1 << 27, sizeof *cells), into = calloc(1 << 27, sizeof *into);

  char name[32];
  snprintf(name, sizeof name, "%d", rank);
  FILE *tests = open_pipe(argv[1], name, "r"), *answers = open_pipe(argv[1], "answers", "w");
  setvbuf(answers, NULL, _IOLBF, 0);
  for (int size; fscanf(tests, "%31s %d", name, &size) == 2;) {
    length = size / sizeof *cells;
    double answer = !strcmp(name, "allreduce")      ? seconds(ALLREDUCE)
                    : !strcmp(name, "redistribute") ? redistribute(size)
                                                    : exchange(size, !strcmp(name, "exchange"));
    if (rank == 0) fprintf(answers, "%.9f\n", answer);
  }
  return MPI_Finalize();
}
