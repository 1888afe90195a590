package programs.mpj;

import static programs.mpj.Checks.holds;
import static programs.mpj.Checks.refused;
import static programs.mpj.Checks.same;

import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;

final class Types {
  private final Intracomm world;
  private final int peer;

  Types(Intracomm world) {
    this.world = world;
    peer = world.Rank() ^ 1;
  }

  void run() {
    Datatype pair = Datatype.Contiguous(2, MPI.INT);
    selects(pair, 2, 1, 2, 3, 4);
    selects(Datatype.Vector(2, 1, 3, pair), 1, 1, 2, 7, 8);
    selects(Datatype.Hvector(2, 1, 3, pair), 2, 1, 2, 4, 5, 6, 7, 9, 10);
    selects(Datatype.Indexed(new int[] {1, 1}, new int[] {2, 0}, pair), 1, 5, 6, 1, 2);
    selects(Datatype.Hindexed(new int[] {1, 2}, new int[] {3, 0}, MPI.INT), 2, 4, 1, 2, 8, 5, 6);
    Datatype spaced =
        Datatype.Struct(
            new int[] {1, 1, 1}, new int[] {-1, 0, 3}, new Datatype[] {MPI.LB, MPI.INT, MPI.UB});
    holds(new int[] {spaced.Lb(), spaced.Ub(), spaced.Extent(), spaced.Size()}, -1, 3, 4, 1);
    selects(spaced, 3, 1, 5, 9);
    refused(
        "same kind of element",
        () ->
            Datatype.Struct(
                new int[] {1, 1}, new int[] {0, 1}, new Datatype[] {MPI.INT, MPI.FLOAT}));

    String[] words = {"a", "b", "c"};
    Datatype ends = Datatype.Vector(2, 1, 2, MPI.OBJECT);
    world.Sendrecv(words, 0, 1, ends, peer, 0, words, 1, 2, MPI.OBJECT, peer, 0);
    same(words, new String[] {"a", "a", "c"});
    packing();
  }

  /**
   * Sends items from the offset 1 of the numbers from 0, and receives them back in their places.
   */
  private void selects(Datatype type, int count, int... expected) {
    type.Commit();
    int[] packed = new int[expected.length];
    world.Sendrecv(
        IntStream.range(0, 12).toArray(),
        1,
        count,
        type,
        peer,
        0,
        packed,
        0,
        packed.length,
        MPI.INT,
        peer,
        0);
    same(packed, expected);
    int[] spread = new int[12];
    same(
        world.Sendrecv(packed, 0, packed.length, MPI.INT, peer, 0, spread, 1, count, type, peer, 0)
            .Get_count(type),
        count);
    same(
        spread,
        IntStream.range(0, 12)
            .map(i -> Arrays.stream(expected).anyMatch(it -> it == i) ? i : 0)
            .toArray());
  }

  private void packing() {
    int size =
        world.Pack_size(2, MPI.INT) + world.Pack_size(1, MPI.BOOLEAN) + 200 + MPI.SEND_OVERHEAD;
    mpjbuf.RawBuffer raw = mpjbuf.BufferFactory.create(size);
    mpjbuf.Buffer out = new mpjbuf.Buffer(raw, MPI.SEND_OVERHEAD, size);
    int position = world.Pack(new boolean[] {true}, 0, 1, MPI.BOOLEAN, out, 0);
    position = world.Pack(new int[] {1, 2, 3}, 1, 2, MPI.INT, out, position);
    position = world.Pack(new String[] {"word"}, 0, 1, MPI.OBJECT, out, position);
    mpjbuf.Buffer in = new mpjbuf.Buffer(size);
    world.Sendrecv(out, 0, position, MPI.PACKED, peer, 0, in, 0, size, MPI.PACKED, peer, 0);
    boolean[] flag = new boolean[1];
    int[] numbers = new int[3];
    String[] word = new String[1];
    position = world.Unpack(in, 0, flag, 0, 1, MPI.BOOLEAN);
    position = world.Unpack(in, position, numbers, 1, 2, MPI.INT);
    world.Unpack(in, position, word, 0, 1, MPI.OBJECT);
    same(
        new Object[] {flag[0], numbers, word[0]}, new Object[] {true, new int[] {0, 2, 3}, "word"});
    out.free();
    mpjbuf.BufferFactory.destroy(raw);
  }
}
