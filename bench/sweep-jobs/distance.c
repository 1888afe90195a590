/* Measures how far apart two cores are. For each line of input, it prints the nanoseconds that a cache line takes from
 * one to the other, or 0 if there is only one core. Both of its threads sleep in between. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Each batch has a line of its own, since a line's address decides which slice of the cache it goes through. */
enum { BATCHES = 15, BOUNCES = 100 };
static struct { _Alignas(128) atomic_int count; } lines[BATCHES];
static sem_t wanted;
static int cores[2];

static void pin(int core) {
  cpu_set_t set;
  CPU_ZERO(&set);
  CPU_SET(core, &set);
  sched_setaffinity(0, sizeof set, &set);
}

static void bounce(atomic_int *count, int side) {
  for (int i = 0; i < BOUNCES; i++) {
    while (atomic_load_explicit(count, memory_order_acquire) != side) {}
    atomic_store_explicit(count, !side, memory_order_release);
  }
}

static void *answer(void *unused) {
  pin(cores[1]);
  for (;;) {
    while (sem_wait(&wanted)) {}
    for (int batch = 0; batch < BATCHES; batch++) bounce(&lines[batch].count, 1);
  }
  return unused;
}

static double nanos(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double distance(void) {
  double times[BATCHES];
  sem_post(&wanted);
  for (int batch = 0; batch < BATCHES; batch++) {
    double start = nanos();
    bounce(&lines[batch].count, 0);
    times[batch] = (nanos() - start) / (2 * BOUNCES);
  }
  qsort(times, BATCHES, sizeof *times, ascending);
  return times[BATCHES / 2];
}

int main(void) {
  cpu_set_t allowed;
  int found = 0;
  sched_getaffinity(0, sizeof allowed, &allowed);
  for (int core = 0; core < CPU_SETSIZE && found < 2; core++)
    if (CPU_ISSET(core, &allowed)) cores[found++] = core;
  if (found == 2) {
    pthread_t other;
    sem_init(&wanted, 0, 0);
    if (pthread_create(&other, NULL, answer, NULL)) return 1;
    pin(cores[0]);
  }
  while (getchar() != EOF) {
    printf("%.1f\n", found == 2 ? distance() : 0);
    fflush(stdout);
  }
}
