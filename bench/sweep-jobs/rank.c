/* A rank of bench/sweep for any MPI. It is the twin of Rank.java and the classes beside it, which explain the method.
 * Keep the two the same. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WINDOW = 64, SMALL = 32, STRIDE = 3, LINE = 8, CLOCKED = 2048, BATCHES = 8 };
enum {
  BARRIER, BROADCAST, REDUCE, ALLREDUCE, GATHER, SCATTER, ALLGATHER, ALLTOALL, REDUCE_SCATTER, SCAN, EXCLUSIVE_SCAN,
  GATHERV, SCATTERV, ALLGATHERV, ALLTOALLV, RING, PING_PONG, STRIDED, BURST, RATE, TESTS
};
static const char *NAMES[TESTS] = {
    "barrier", "broadcast", "reduce", "allreduce", "gather", "scatter", "allgather", "alltoall", "reduce-scatter", "scan",
    "exclusive-scan", "gatherv", "scatterv", "allgatherv", "alltoallv", "ring", "ping-pong", "strided", "burst", "rate"};

#define D MPI_DOUBLE
#define W MPI_COMM_WORLD

static int rank, ranks, next, previous, partner;

/* The cell's shape. */
static int test, count, sent, received, *counts, *places;
static MPI_Datatype column;

/* The data. */
static double *in, *out;
static int capacity;
static long stamp;

static void fail(const char *message) {
  fprintf(stderr, "rank %d: %s\n", rank, message);
  MPI_Abort(W, 1);
}

static int larger(int a, int b) { return a > b ? a : b; }

static double value(int sender, int index) { return 1e8 * (sender + 1) + index + (index % LINE ? 0 : stamp); }

static void shape(int bytes) {
  int whole = bytes / 8, part = larger(1, whole / ranks);
  count = sent = received = whole;
  switch (test) {
    case BARRIER: count = sent = received = 0; break;
    case GATHER: case GATHERV: case ALLGATHER: case ALLGATHERV: count = sent = part, received = part * ranks; break;
    case SCATTER: case SCATTERV: case REDUCE_SCATTER: count = received = part, sent = part * ranks; break;
    case ALLTOALL: case ALLTOALLV: count = part, sent = received = part * ranks; break;
    case STRIDED: sent = received = STRIDE * whole; break;
    case BURST: case RATE:
      count = larger(whole < SMALL ? whole : SMALL, whole / WINDOW), sent = received = WINDOW * count;
  }
  for (int r = 0; r < ranks; r++) counts[r] = count, places[r] = r * count;
}

static void prepare(void) {
  if (larger(sent, received) > capacity) {
    capacity = larger(sent, received);
    free(in), free(out);
    in = malloc(capacity * sizeof *in), out = malloc(capacity * sizeof *out);
    if (!in || !out) fail("out of memory");
    for (int i = 0; i < capacity; i++) in[i] = value(rank, i);
  }
  for (int i = 0; i < received; i++) out[i] = -1;
}

static void rewrite(void) {
  double first = 1e8 * (rank + 1) + ++stamp;
  for (int i = 0; i < sent; i += LINE) in[i] = first + i;
}

static void call(int root) {
  MPI_Request requests[2 * WINDOW];
  static MPI_Status *volatile ignored = MPI_STATUSES_IGNORE; /* GCC takes MPICH's constant for an empty array. */
  switch (test) {
    case BARRIER: MPI_Barrier(W); break;
    case BROADCAST: MPI_Bcast(rank == root ? in : out, count, D, root, W); break;
    case REDUCE: MPI_Reduce(in, out, count, D, MPI_SUM, root, W); break;
    case ALLREDUCE: MPI_Allreduce(in, out, count, D, MPI_SUM, W); break;
    case GATHER: MPI_Gather(in, count, D, out, count, D, root, W); break;
    case SCATTER: MPI_Scatter(in, count, D, out, count, D, root, W); break;
    case ALLGATHER: MPI_Allgather(in, count, D, out, count, D, W); break;
    case ALLTOALL: MPI_Alltoall(in, count, D, out, count, D, W); break;
    case REDUCE_SCATTER: MPI_Reduce_scatter_block(in, out, count, D, MPI_SUM, W); break;
    case SCAN: MPI_Scan(in, out, count, D, MPI_SUM, W); break;
    case EXCLUSIVE_SCAN: MPI_Exscan(in, out, count, D, MPI_SUM, W); break;
    case GATHERV: MPI_Gatherv(in, count, D, out, counts, places, D, root, W); break;
    case SCATTERV: MPI_Scatterv(in, counts, places, D, out, count, D, root, W); break;
    case ALLGATHERV: MPI_Allgatherv(in, count, D, out, counts, places, D, W); break;
    case ALLTOALLV: MPI_Alltoallv(in, counts, places, D, out, counts, places, D, W); break;
    case RING: MPI_Sendrecv(in, count, D, next, 0, out, count, D, previous, 0, W, MPI_STATUS_IGNORE); break;
    case STRIDED: MPI_Sendrecv(in, 1, column, next, 0, out, 1, column, previous, 0, W, MPI_STATUS_IGNORE); break;
    case PING_PONG:
      if (partner == ranks) break;
      if (rank < partner) MPI_Send(in, count, D, partner, 0, W);
      MPI_Recv(out, count, D, partner, 0, W, MPI_STATUS_IGNORE);
      if (rank > partner) MPI_Send(in, count, D, partner, 0, W);
      break;
    case BURST:
      for (int m = 0; m < WINDOW; m++) MPI_Irecv(out + m * count, count, D, previous, m, W, &requests[m]);
      for (int m = 0; m < WINDOW; m++) MPI_Isend(in + m * count, count, D, next, m, W, &requests[WINDOW + m]);
      MPI_Waitall(2 * WINDOW, requests, ignored);
      break;
    case RATE:
      if (partner == ranks) break;
      for (int m = 0; m < WINDOW; m++)
        if (rank < partner) MPI_Isend(in + m * count, count, D, partner, 0, W, &requests[m]);
        else MPI_Irecv(out + m * count, count, D, partner, 0, W, &requests[m]);
      MPI_Waitall(WINDOW, requests, ignored);
      if (rank < partner) MPI_Recv(out, 0, D, partner, 1, W, MPI_STATUS_IGNORE);
      else MPI_Send(in, 0, D, partner, 1, W);
  }
}

static void expect(int at, int length, int step, int first_sender, int senders, int from) {
  for (int i = 0; i < length; i += step) {
    double wanted = senders * value(first_sender, from + i) + 1e8 * senders * (senders - 1) / 2;
    if (out[at + i] != wanted) {
      char message[128];
      snprintf(message, sizeof message, "wrong result: element %d is %.1f, not %.1f", at + i, out[at + i], wanted);
      fail(message);
    }
  }
}

static void check(int root) {
  switch (test) {
    case BROADCAST: if (rank != root) expect(0, count, 1, root, 1, 0); break;
    case REDUCE: if (rank == root) expect(0, count, 1, 0, ranks, 0); break;
    case ALLREDUCE: expect(0, count, 1, 0, ranks, 0); break;
    case GATHER: case GATHERV: for (int r = 0; rank == root && r < ranks; r++) expect(r * count, count, 1, r, 1, 0); break;
    case SCATTER: case SCATTERV: expect(0, count, 1, root, 1, rank * count); break;
    case ALLGATHER: case ALLGATHERV: for (int r = 0; r < ranks; r++) expect(r * count, count, 1, r, 1, 0); break;
    case ALLTOALL: case ALLTOALLV: for (int r = 0; r < ranks; r++) expect(r * count, count, 1, r, 1, rank * count); break;
    case REDUCE_SCATTER: expect(0, count, 1, 0, ranks, rank * count); break;
    case SCAN: expect(0, count, 1, 0, rank + 1, 0); break;
    case EXCLUSIVE_SCAN: if (rank > 0) expect(0, count, 1, 0, rank, 0); break;
    case RING: case BURST: expect(0, received, 1, previous, 1, 0); break;
    case STRIDED: expect(0, received, STRIDE, previous, 1, 0); break;
    case PING_PONG: if (partner < ranks) expect(0, received, 1, partner, 1, 0); break;
    case RATE: if (partner < rank) expect(0, received, 1, partner, 1, 0);
  }
}

static double batch(long calls) {
  MPI_Barrier(W);
  double start = MPI_Wtime(), rewriting = 0;
  int root = 0;
  for (long i = 0; i < calls; i++) {
    if (sent < CLOCKED) {
      rewrite();
    } else {
      double before = MPI_Wtime();
      rewrite();
      rewriting += MPI_Wtime() - before;
    }
    call(root);
    if (++root == ranks) root = 0;
  }
  double seconds = MPI_Wtime() - start - rewriting;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, D, MPI_MAX, W);
  return seconds;
}

static double seconds_per_call(double period) {
  long calls = ranks, counted = 0;
  double spent = 0;
  batch(calls);
  while (spent < period) {
    double seconds = batch(calls);
    if (seconds < period / BATCHES) calls *= 2, counted = 0, spent = 0;
    else counted += calls, spent += seconds;
  }
  return spent / counted;
}

static FILE *open_pipe(const char *folder, const char *name, const char *mode) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *pipe = fopen(path, mode);
  if (!pipe) fail("cannot open its pipe");
  return pipe;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(W, &rank);
  MPI_Comm_size(W, &ranks);
  next = (rank + 1) % ranks, previous = (rank + ranks - 1) % ranks, partner = rank ^ 1;
  counts = calloc(ranks, sizeof *counts), places = calloc(ranks, sizeof *places);

  char name[32];
  snprintf(name, sizeof name, "%d", rank);
  FILE *cells = open_pipe(argv[1], name, "r"), *answers = open_pipe(argv[1], "answers", "w");
  setvbuf(answers, NULL, _IOLBF, 0);
  MPI_Barrier(W);
  if (rank == 0) fprintf(answers, "%d\n", getpid());
  for (int bytes, millis; fscanf(cells, "%31s %d %d", name, &bytes, &millis) == 3;) {
    for (test = 0; strcmp(name, NAMES[test]);)
      if (++test == TESTS) fail("unknown test");
    shape(bytes);
    prepare();
    MPI_Type_vector(count, 1, STRIDE, D, &column);
    MPI_Type_commit(&column);
    double seconds = seconds_per_call(millis / 1e3);
    MPI_Type_free(&column);
    check(ranks - 1);
    MPI_Barrier(W);
    if (rank == 0) fprintf(answers, "%.3f 0\n", seconds * 1e9);
  }
  return MPI_Finalize();
}
