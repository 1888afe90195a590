/*
 * The twin of `roundhouse bench` for any MPI: the same tests, method, iteration rule and CSV.
 *
 *   mpicc -O2 mpi-bench.c -o mpi-bench -lm
 *   mpiexec -n 2 ./mpi-bench TEST [--sizes 8,65536] [--time SECONDS] [--calls blocking] [--report p99]
 *
 * With --calls blocking, every test but bibandwidth and overlap uses MPI's blocking calls.
 */
#include <limits.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW = 16, BATCHES = 9, DATA = 0, ACKNOWLEDGEMENT = 1, CALIBRATION_STEPS = 10000 };
enum { LARGEST_SIZE = 1 << 30 };

static int rank, ranks, blocking;
static double period_seconds = 1;

static void fail(const char *message) {
  fprintf(stderr, "mpi-bench: %s\n", message);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

static void *allocate(size_t bytes) {
  void *memory = calloc(bytes + 1, 1);
  if (!memory) fail("out of memory");
  return memory;
}

/* Timing. A batch starts with a barrier and takes as long as its slowest rank. */

typedef void (*action)(void);

static void nothing(void) {}

static double batch_seconds(action run, long iterations) {
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  for (long i = 0; i < iterations; i++) run();
  double seconds = MPI_Wtime() - start;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

/* With no JIT to wait for, the warm-up takes one period. Returns the size of a batch. */
static long warm_up(action run) {
  long iterations = 1;
  for (double total = 0; total < period_seconds;) {
    double seconds = batch_seconds(run, iterations);
    total += seconds;
    iterations = lround(fmax(1, iterations * fmin(2, period_seconds / BATCHES / seconds)));
  }
  return iterations;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* For --report p99: the time of every iteration of the timed batches. */
static struct {
  int wanted;
  action run;
  double *seconds;
  long count;
} tail;

static void run_and_record(void) {
  double start = MPI_Wtime();
  tail.run();
  tail.seconds[tail.count++] = MPI_Wtime() - start;
}

/* The largest of the ranks' 99th percentiles. */
static double p99_seconds(action run, long iterations) {
  size_t bytes = BATCHES * iterations * sizeof *tail.seconds;
  /* Written once beforehand, so that no page fault falls into a batch. */
  tail.seconds = memset(allocate(bytes), 1, bytes);
  tail.run = run;
  tail.count = 0;
  for (int i = 0; i < BATCHES; i++) batch_seconds(run_and_record, iterations);
  qsort(tail.seconds, tail.count, sizeof *tail.seconds, ascending);
  double seconds = tail.seconds[(99 * tail.count + 99) / 100 - 1];
  free(tail.seconds);
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

/* The time of one iteration in the median batch. */
static double median_seconds(action run, long iterations) {
  double seconds[BATCHES];
  for (int i = 0; i < BATCHES; i++) seconds[i] = batch_seconds(run, iterations);
  qsort(seconds, BATCHES, sizeof *seconds, ascending);
  return seconds[BATCHES / 2] / iterations;
}

/* The microseconds of one iteration. The data is checked afterwards. */
static double micros(action run, action wipe, action check) {
  long iterations = warm_up(run);
  wipe();
  double seconds = (tail.wanted ? p99_seconds : median_seconds)(run, iterations);
  check();
  return seconds * 1e6;
}

/* Messages between ranks 0 and 1. Other ranks sit out. */

static struct {
  int peer, bytes, sends, receives;
  unsigned char *sources[WINDOW], *destinations[WINDOW];
} pair;

static unsigned char byte_pattern(int sender, int message, int index) {
  return 1 + (index + WINDOW * sender + message) % 251;
}

static void send_and_wait(void *data, int bytes, int tag) {
  MPI_Request request;
  MPI_Isend(data, bytes, MPI_BYTE, pair.peer, tag, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void receive_and_wait(void *data, int bytes, int tag) {
  MPI_Request request;
  MPI_Irecv(data, bytes, MPI_BYTE, pair.peer, tag, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void bounce(void) {
  if (rank == 0) send_and_wait(pair.sources[0], pair.bytes, DATA);
  receive_and_wait(pair.destinations[0], pair.bytes, DATA);
  if (rank == 1) send_and_wait(pair.sources[0], pair.bytes, DATA);
}

static void bounce_blocking(void) {
  if (rank == 0) MPI_Send(pair.sources[0], pair.bytes, MPI_BYTE, pair.peer, DATA, MPI_COMM_WORLD);
  MPI_Recv(pair.destinations[0], pair.bytes, MPI_BYTE, pair.peer, DATA, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Send(pair.sources[0], pair.bytes, MPI_BYTE, pair.peer, DATA, MPI_COMM_WORLD);
}

static void stream(void) {
  MPI_Request pending[2 * WINDOW];
  MPI_Status statuses[2 * WINDOW];
  int count = 0;
  for (int m = 0; m < pair.receives; m++)
    MPI_Irecv(pair.destinations[m], pair.bytes, MPI_BYTE, pair.peer, DATA, MPI_COMM_WORLD, &pending[count++]);
  for (int m = 0; m < pair.sends; m++)
    MPI_Isend(pair.sources[m], pair.bytes, MPI_BYTE, pair.peer, DATA, MPI_COMM_WORLD, &pending[count++]);
  MPI_Waitall(count, pending, statuses);
  (rank == 0 ? receive_and_wait : send_and_wait)(NULL, 0, ACKNOWLEDGEMENT);
}

static void stream_blocking(void) {
  for (int m = 0; m < pair.receives; m++)
    MPI_Recv(pair.destinations[m], pair.bytes, MPI_BYTE, pair.peer, DATA, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int m = 0; m < pair.sends; m++) MPI_Send(pair.sources[m], pair.bytes, MPI_BYTE, pair.peer, DATA, MPI_COMM_WORLD);
  if (rank == 0) MPI_Recv(NULL, 0, MPI_BYTE, pair.peer, ACKNOWLEDGEMENT, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  else MPI_Send(NULL, 0, MPI_BYTE, pair.peer, ACKNOWLEDGEMENT, MPI_COMM_WORLD);
}

static void wipe_messages(void) {
  for (int m = 0; m < pair.receives; m++) memset(pair.destinations[m], 0, pair.bytes);
}

static void check_messages(void) {
  for (int m = 0; m < pair.receives; m++)
    for (int i = 0; i < pair.bytes; i++)
      if (pair.destinations[m][i] != byte_pattern(pair.peer, m, i)) fail("wrong data arrived");
}

static double pair_micros(action run, int bytes, int forth, int back) {
  if (ranks < 2) fail("this test needs two ranks");
  if (rank > 1) return micros(nothing, nothing, nothing);
  pair.peer = 1 - rank;
  pair.bytes = bytes;
  pair.sends = rank == 0 ? forth : back;
  pair.receives = rank == 0 ? back : forth;
  for (int m = 0; m < pair.sends; m++) {
    pair.sources[m] = allocate(bytes);
    for (int i = 0; i < bytes; i++) pair.sources[m][i] = byte_pattern(rank, m, i);
  }
  for (int m = 0; m < pair.receives; m++) pair.destinations[m] = allocate(bytes);
  double result = micros(run, wipe_messages, check_messages);
  for (int m = 0; m < pair.sends; m++) free(pair.sources[m]);
  for (int m = 0; m < pair.receives; m++) free(pair.destinations[m]);
  return result;
}

/* Collectives on doubles, out of place. */

enum { NEIGHBOURS = 2 };

static struct {
  long count, results;
  double *input, *output;
  void (*start)(MPI_Request *);
  double (*expected)(long index);
} collective;

/* For the v- and w-forms: equal blocks, end to end. The neighbours are those in a ring. */
static int *counts, *places, *byte_places, sources[NEIGHBOURS];
static MPI_Aint neighbour_places[NEIGHBOURS];
static MPI_Datatype *types;
static MPI_Comm ring;

static double pattern(int sender, long index) { return 1.0 + sender + index; }
static double sum(int senders, long index) { return senders * pattern(0, index) + senders * (senders - 1.0) / 2; }

#define N collective.count
static double of_root(long i) { return pattern(0, i); }
static double sum_of_all(long i) { return sum(ranks, i); }
static double gathered(long i) { return pattern(i / N, i % N); }
static double scattered(long i) { return pattern(0, rank * N + i); }
static double transposed(long i) { return pattern(i / N, rank * N + i % N); }
static double own_sums(long i) { return sum(ranks, rank * N + i); }
static double prefix(long i) { return sum(rank + 1, i); }
static double prefix_before(long i) { return sum(rank, i); }
static double of_neighbours(long i) { return pattern(sources[i / N], i % N); }
static double swapped(long i) { return pattern(sources[i / N], (i + N) % (NEIGHBOURS * N)); }

#define IN collective.input
#define OUT collective.output
#define D MPI_DOUBLE
#define W MPI_COMM_WORLD
#define CALL(waiting, starting, ...) (blocking ? MPI_##waiting(__VA_ARGS__) : MPI_##starting(__VA_ARGS__, r))
static void barrier(MPI_Request *r) { CALL(Barrier, Ibarrier, W); }
static void broadcast(MPI_Request *r) { CALL(Bcast, Ibcast, rank == 0 ? IN : OUT, N, D, 0, W); }
static void reduce(MPI_Request *r) { CALL(Reduce, Ireduce, IN, OUT, N, D, MPI_SUM, 0, W); }
static void allreduce(MPI_Request *r) { CALL(Allreduce, Iallreduce, IN, OUT, N, D, MPI_SUM, W); }
static void gather(MPI_Request *r) { CALL(Gather, Igather, IN, N, D, OUT, N, D, 0, W); }
static void gatherv(MPI_Request *r) { CALL(Gatherv, Igatherv, IN, N, D, OUT, counts, places, D, 0, W); }
static void scatter(MPI_Request *r) { CALL(Scatter, Iscatter, IN, N, D, OUT, N, D, 0, W); }
static void scatterv(MPI_Request *r) { CALL(Scatterv, Iscatterv, IN, counts, places, D, OUT, N, D, 0, W); }
static void allgather(MPI_Request *r) { CALL(Allgather, Iallgather, IN, N, D, OUT, N, D, W); }
static void allgatherv(MPI_Request *r) { CALL(Allgatherv, Iallgatherv, IN, N, D, OUT, counts, places, D, W); }
static void alltoall(MPI_Request *r) { CALL(Alltoall, Ialltoall, IN, N, D, OUT, N, D, W); }
static void alltoallv(MPI_Request *r) { CALL(Alltoallv, Ialltoallv, IN, counts, places, D, OUT, counts, places, D, W); }
static void alltoallw(MPI_Request *r) {
  CALL(Alltoallw, Ialltoallw, IN, counts, byte_places, types, OUT, counts, byte_places, types, W);
}
static void reduce_scatter(MPI_Request *r) { CALL(Reduce_scatter, Ireduce_scatter, IN, OUT, counts, D, MPI_SUM, W); }
static void reduce_scatter_block(MPI_Request *r) { CALL(Reduce_scatter_block, Ireduce_scatter_block, IN, OUT, N, D, MPI_SUM, W); }
static void scan(MPI_Request *r) { CALL(Scan, Iscan, IN, OUT, N, D, MPI_SUM, W); }
static void exclusive_scan(MPI_Request *r) { CALL(Exscan, Iexscan, IN, OUT, N, D, MPI_SUM, W); }
static void ring_allgather(MPI_Request *r) { CALL(Neighbor_allgather, Ineighbor_allgather, IN, N, D, OUT, N, D, ring); }
static void ring_allgatherv(MPI_Request *r) { CALL(Neighbor_allgatherv, Ineighbor_allgatherv, IN, N, D, OUT, counts, places, D, ring); }
static void ring_alltoall(MPI_Request *r) { CALL(Neighbor_alltoall, Ineighbor_alltoall, IN, N, D, OUT, N, D, ring); }
static void ring_alltoallv(MPI_Request *r) {
  CALL(Neighbor_alltoallv, Ineighbor_alltoallv, IN, counts, places, D, OUT, counts, places, D, ring);
}
static void ring_alltoallw(MPI_Request *r) {
  CALL(Neighbor_alltoallw, Ineighbor_alltoallw, IN, counts, neighbour_places, types, OUT, counts, neighbour_places, types, ring);
}

static void lay_out_blocks(void) {
  int blocks = ranks + NEIGHBOURS, periodic = 1;
  if (!counts) {
    counts = allocate(blocks * sizeof *counts);
    places = allocate(blocks * sizeof *places);
    byte_places = allocate(blocks * sizeof *byte_places);
    types = allocate(blocks * sizeof *types);
    MPI_Cart_create(W, 1, &ranks, &periodic, 0, &ring);
    MPI_Cart_shift(ring, 0, 1, &sources[0], &sources[1]);
  }
  for (int b = 0; b < blocks; b++) {
    counts[b] = N;
    places[b] = b * N;
    byte_places[b] = b * N * sizeof(double);
    types[b] = D;
  }
  neighbour_places[1] = N * sizeof(double);
}

static void prepare(const char *test, int bytes) {
  int all = ranks, root = rank == 0;
  struct {
    const char *name;
    void (*start)(MPI_Request *);
    int blocks_in, blocks_out;
    double (*expected)(long);
  } tests[] = {
      {"barrier", barrier, 0, 0, NULL},
      {"broadcast", broadcast, 1, !root, of_root},
      {"reduce", reduce, 1, root, sum_of_all},
      {"allreduce", allreduce, 1, 1, sum_of_all},
      {"gather", gather, 1, root * all, gathered},
      {"gatherv", gatherv, 1, root * all, gathered},
      {"scatter", scatter, root * all, 1, scattered},
      {"scatterv", scatterv, root * all, 1, scattered},
      {"allgather", allgather, 1, all, gathered},
      {"allgatherv", allgatherv, 1, all, gathered},
      {"alltoall", alltoall, all, all, transposed},
      {"alltoallv", alltoallv, all, all, transposed},
      {"alltoallw", alltoallw, all, all, transposed},
      {"reduce-scatter", reduce_scatter, all, 1, own_sums},
      {"reduce-scatter-block", reduce_scatter_block, all, 1, own_sums},
      {"scan", scan, 1, 1, prefix},
      {"exclusive-scan", exclusive_scan, 1, !root, prefix_before},
      {"neighbour-allgather", ring_allgather, 1, NEIGHBOURS, of_neighbours},
      {"neighbour-allgatherv", ring_allgatherv, 1, NEIGHBOURS, of_neighbours},
      {"neighbour-alltoall", ring_alltoall, NEIGHBOURS, NEIGHBOURS, swapped},
      {"neighbour-alltoallv", ring_alltoallv, NEIGHBOURS, NEIGHBOURS, swapped},
      {"neighbour-alltoallw", ring_alltoallw, NEIGHBOURS, NEIGHBOURS, swapped},
  };
  size_t t = 0;
  while (strcmp(tests[t].name, test))
    if (++t == sizeof tests / sizeof *tests) fail("unknown test: `roundhouse bench --help` lists them");
  if (bytes % sizeof(double)) fail("collectives move doubles: sizes must be multiples of 8");
  if ((tests[t].blocks_in > 1 || tests[t].blocks_out > 1) && (long)ranks * bytes > INT_MAX)
    fail("all blocks together must stay under 2 GiB");
  free(IN);
  free(OUT);
  N = bytes / sizeof(double);
  collective.results = tests[t].blocks_out * N;
  IN = allocate((size_t)tests[t].blocks_in * bytes);
  OUT = allocate((size_t)(tests[t].blocks_out ? tests[t].blocks_out : 1) * bytes);
  collective.start = tests[t].start;
  collective.expected = tests[t].expected;
  for (long i = 0; i < tests[t].blocks_in * N; i++) IN[i] = pattern(rank, i);
  lay_out_blocks();
}

static void start_and_wait(void) {
  MPI_Request request;
  collective.start(&request);
  if (!blocking) MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void wipe_results(void) { memset(collective.output, 0, collective.results * sizeof(double)); }

static void check_results(void) {
  for (long i = 0; i < collective.results; i++)
    if (collective.output[i] != collective.expected(i)) fail("wrong data arrived");
}

static double collective_micros(void) { return micros(start_and_wait, wipe_results, check_results); }

/* Overlap: arithmetic as long as the collective, with no MPI call in it. */

static long steps;
static volatile double carried = 2;

static void compute(void) {
  double x = carried;
  for (long step = 0; step < steps; step++) x = x * 0.999 + 0.001;
  carried = x;
}

static void start_compute_wait(void) {
  MPI_Request request;
  collective.start(&request);
  compute();
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static double overlap_percent(void) {
  double alone = collective_micros();
  steps = CALIBRATION_STEPS;
  steps = lround(fmax(1, CALIBRATION_STEPS * alone / micros(compute, nothing, nothing)));
  double computing = micros(compute, nothing, nothing);
  double both = micros(start_compute_wait, wipe_results, check_results);
  return 100 * (1 - (both - computing) / alone);
}

static double measure(const char *test, int bytes) {
  double window_bytes = (double)WINDOW * bytes;
  action one_way = blocking ? stream_blocking : stream;
  if (blocking && (!strcmp(test, "bibandwidth") || !strcmp(test, "overlap"))) fail("this test has no blocking form");
  if (!strcmp(test, "latency")) return pair_micros(blocking ? bounce_blocking : bounce, bytes, 1, 1) / 2;
  if (!strcmp(test, "bandwidth")) return window_bytes / pair_micros(one_way, bytes, WINDOW, 0);
  if (!strcmp(test, "bibandwidth")) return 2 * window_bytes / pair_micros(stream, bytes, WINDOW, WINDOW);
  if (!strcmp(test, "rate")) return WINDOW * 1e6 / pair_micros(one_way, bytes, WINDOW, 0);

  int overlap = !strcmp(test, "overlap");
  if (overlap && tail.wanted) fail("--report p99 is for messages and collectives, not overlap");
  prepare(overlap ? "allreduce" : test, bytes);
  return overlap ? overlap_percent() : collective_micros();
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  const char *usage = "usage: mpi-bench TEST [--sizes 8,65536] [--time SECONDS] [--calls blocking] [--report p99]";
  const char *sizes = "8,1024,65536,4194304";
  char *unit = "";
  if (argc % 2) fail(usage);
  for (int i = 2; i < argc; i += 2) {
    if (!strcmp(argv[i], "--sizes")) sizes = argv[i + 1];
    else if (!strcmp(argv[i], "--time")) period_seconds = strtod(argv[i + 1], &unit);
    else if (!strcmp(argv[i], "--calls") && !strcmp(argv[i + 1], "blocking")) blocking = 1;
    else if (!strcmp(argv[i], "--report") && !strcmp(argv[i + 1], "p99")) tail.wanted = 1;
    else if (!strcmp(argv[i], "--report") && !strcmp(argv[i + 1], "median")) tail.wanted = 0;
    else fail(usage);
  }
  if (!(period_seconds > 0) || (*unit && strcmp(unit, "s"))) fail("--time must be a positive number of seconds");
  if (!strcmp(argv[1], "barrier")) sizes = "0";

  for (char *end; *sizes; sizes = end + (*end == ',')) {
    long bytes = strtol(sizes, &end, 10);
    if (end == sizes || (*end && *end != ',') || bytes < 0 || bytes > LARGEST_SIZE)
      fail("--sizes must be numbers from 0 to 1073741824");
    double value = measure(argv[1], bytes);
    if (rank == 0) printf("%s,%ld,%.3f\n", argv[1], bytes, value);
    fflush(stdout);
  }
  MPI_Finalize();
  return 0;
}
