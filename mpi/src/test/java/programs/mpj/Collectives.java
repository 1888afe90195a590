package programs.mpj;

import static programs.mpj.Checks.holds;
import static programs.mpj.Checks.refused;
import static programs.mpj.Checks.same;

import java.util.Arrays;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Op;
import mpi.User_function;

final class Collectives {
  /** The blocks are in reverse order, with a gap after each. */
  private static final int[] REVERSED = {6, 4, 2, 0};

  private static final int[] ONES = {1, 1, 1, 1};

  private final Intracomm world;
  private final int rank;

  Collectives(Intracomm world) {
    this.world = world;
    rank = world.Rank();
  }

  void run() {
    numbers();
    objects();
    arithmetic();
    userOperations();
  }

  private void numbers() {
    int[] own = {-1, rank + 1};
    int[] all = new int[9];
    world.Gather(own, 1, 1, MPI.INT, rank == 2 ? all : null, 1, 1, MPI.INT, 2);
    world.Bcast(all, 1, 4, MPI.INT, 2);
    holds(all, 0, 1, 2, 3, 4, 0, 0, 0, 0);
    world.Scatter(all, 1, 1, MPI.INT, all, 2, 1, MPI.INT, 0);
    same(all[2], rank + 1);

    all = new int[9];
    world.Gatherv(
        own,
        1,
        1,
        MPI.INT,
        all,
        1,
        rank == 0 ? ONES : null,
        rank == 0 ? REVERSED : null,
        MPI.INT,
        0);
    same(all, rank == 0 ? new int[] {0, 4, 0, 3, 0, 2, 0, 1, 0} : new int[9]);
    world.Scatterv(all, 1, ONES, REVERSED, MPI.INT, own, 0, 1, MPI.INT, 0);
    holds(own, rank + 1, rank + 1);
    world.Allgatherv(own, 1, 1, MPI.INT, all, 1, ONES, REVERSED, MPI.INT);
    holds(all, 0, 4, 0, 3, 0, 2, 0, 1, 0);
    world.Allgather(all, 1 + REVERSED[rank], 1, MPI.INT, all, 0, 1, MPI.INT);
    holds(Arrays.copyOf(all, 4), 1, 2, 3, 4);

    int[] row = {rank, 10 + rank, 20 + rank, 30 + rank, 0, 0, 0};
    world.Alltoall(row, 0, 1, MPI.INT, row, 0, 1, MPI.INT);
    holds(Arrays.copyOf(row, 4), 10 * rank, 10 * rank + 1, 10 * rank + 2, 10 * rank + 3);
    world.Alltoallv(row, 0, ONES, new int[] {0, 1, 2, 3}, MPI.INT, row, 0, ONES, REVERSED, MPI.INT);
    holds(new int[] {row[0], row[2], row[4], row[6]}, 30 + rank, 20 + rank, 10 + rank, rank);
  }

  private void objects() {
    String[] own = {"r" + rank};
    String[] all = new String[7];
    world.Gather(own, 0, 1, MPI.OBJECT, all, 1, 1, MPI.OBJECT, 3);
    world.Bcast(all, 0, 7, MPI.OBJECT, 3);
    same(all, new String[] {null, "r0", "r1", "r2", "r3", null, null});
    world.Scatterv(all, 1, ONES, new int[] {3, 2, 1, 0}, MPI.OBJECT, own, 0, 1, MPI.OBJECT, 1);
    same(own[0], "r" + (3 - rank));
    all = new String[7];
    world.Allgatherv(own, 0, 1, MPI.OBJECT, all, 0, ONES, REVERSED, MPI.OBJECT);
    same(all, new String[] {"r0", null, "r1", null, "r2", null, "r3"});
    String[] row = {"a" + rank, "b" + rank, "c" + rank, "d" + rank};
    world.Alltoall(row, 0, 1, MPI.OBJECT, row, 0, 1, MPI.OBJECT);
    same(row[3], (char) ('a' + rank) + "3");
  }

  private void arithmetic() {
    Op[] ops = {
      MPI.SUM, MPI.PROD, MPI.MAX, MPI.MIN, MPI.BAND, MPI.BOR, MPI.BXOR, MPI.LAND, MPI.LOR, MPI.LXOR
    };
    int[] results = new int[ops.length];
    for (int i = 0; i < ops.length; i++) {
      world.Allreduce(new int[] {0, 0, rank + 1}, 2, results, i, 1, MPI.INT, ops[i]);
    }
    holds(results, 10, 24, 4, 1, 0, 7, 4, 1, 1, 0);

    boolean[] flags = {true, rank == 1, false};
    world.Allreduce(flags, 0, flags, 0, 3, MPI.BOOLEAN, MPI.LXOR);
    same(flags, new boolean[] {false, true, false});
    char[] letter = {(char) (0x4000 * rank)};
    world.Allreduce(letter, 0, letter, 0, 1, MPI.CHAR, MPI.MAX);
    same(letter[0], (char) 0xc000);
    double[] least = {Math.abs(rank - 1.5), rank};
    world.Reduce(least, 0, least, 0, 1, MPI.DOUBLE2, MPI.MINLOC, 1);
    same(least, new double[] {Math.abs(rank - 1.5), rank});
    world.Allreduce(least, 0, least, 0, 1, MPI.DOUBLE2, MPI.MAXLOC);
    same(least, new double[] {1.5, 0});
    holds(
        new int[] {MPI.SHORT2.Extent(), MPI.INT2.Extent(), MPI.LONG2.Size(), MPI.FLOAT2.Ub()},
        2,
        2,
        2,
        2);

    long[] sums = {rank, rank, rank, rank};
    world.Scan(sums, 0, sums, 1, 1, MPI.LONG, MPI.SUM);
    same(sums[1], rank * (rank + 1L) / 2);
    world.Reduce_scatter(sums, 0, sums, 0, ONES, MPI.LONG, MPI.SUM);
    same(sums[0], rank == 1 ? 10L : 6L);
    refused(
        "MPI.BAND is not defined for MPI.DOUBLE",
        () -> world.Allreduce(least, 0, least, 0, 1, MPI.DOUBLE, MPI.BAND));
  }

  private void userOperations() {
    Op append =
        new Op(
            new User_function() {
              @Override
              public void Call(
                  Object in, int from, Object inOut, int to, int count, Datatype type) {
                for (int i = 0; i < count; i++) {
                  ((Object[]) inOut)[to + i] =
                      ((Object[]) in)[from + i] + "" + ((Object[]) inOut)[to + i];
                }
              }
            },
            false);
    String[] own = {"a" + rank, "b" + rank, "c" + rank, "d" + rank};
    String[] got = new String[4];
    world.Reduce(own, 0, got, 0, 1, MPI.OBJECT, append, 2);
    world.Allreduce(own, 1, got, 1, 1, MPI.OBJECT, append);
    world.Scan(own, 2, got, 2, 1, MPI.OBJECT, append);
    world.Reduce_scatter(own, 0, got, 3, ONES, MPI.OBJECT, append);
    same(
        got,
        new String[] {
          rank == 2 ? "a0a1a2a3" : null,
          "b0b1b2b3",
          "c0c1c2c3".substring(0, 2 * rank + 2),
          "x0x1x2x3".replace('x', (char) ('a' + rank))
        });
    append.free();

    Op bestByLast =
        new Op(
            new User_function() {
              @Override
              public void Call(
                  Object in, int from, Object inOut, int to, int count, Datatype type) {
                if (((int[]) in)[from + count - 1] > ((int[]) inOut)[to + count - 1]) {
                  System.arraycopy(in, from, inOut, to, count);
                }
              }
            },
            true);
    for (int length : new int[] {3, 100_000}) {
      int[] tour = new int[length];
      Arrays.fill(tour, rank);
      tour[length - 1] = rank == 2 ? 9 : 0;
      world.Allreduce(tour, 0, tour, 0, length, MPI.INT, bestByLast);
      holds(new int[] {tour[0], tour[length - 2], tour[length - 1]}, 2, 2, 9);
    }
  }
}
