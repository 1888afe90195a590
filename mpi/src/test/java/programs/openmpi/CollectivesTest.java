package programs.openmpi;

import static org.assertj.core.api.Assertions.assertThat;
import static programs.openmpi.Ranks.assertRefused;
import static programs.openmpi.Ranks.contents;
import static programs.openmpi.Ranks.direct;
import static programs.openmpi.Ranks.run;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.Comm;
import mpi.Datatype;
import mpi.DoubleComplex;
import mpi.DoubleInt;
import mpi.FloatComplex;
import mpi.FloatInt;
import mpi.GraphComm;
import mpi.Int2;
import mpi.LongInt;
import mpi.MPI;
import mpi.Op;
import mpi.Request;
import mpi.ShortInt;
import mpi.UserFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On three ranks, each of which sends from 10 × its rank + 1 upwards. */
class CollectivesTest {
  private static final int[] COUNTS = {1, 2, 0, 99};
  private static final int[] PLACES = {3, 0, 5, 99};
  private static final int[] ONES = {1, 1, 1};

  /** Runs a call in both its forms. The receive buffer starts as a copy of the send buffer. */
  private static void both(
      Comm world,
      BiConsumer<int[], int[]> blocking,
      BiFunction<IntBuffer, IntBuffer, Request> started,
      String... changedByRank) {
    int[] send = IntStream.range(1, 5).map(i -> 10 * world.getRank() + i).toArray();
    int[] receive = send.clone();
    IntBuffer buffer = direct(send);
    blocking.accept(send, receive);
    started.apply(direct(send), buffer).waitFor();
    String changed =
        IntStream.range(0, 4)
            .mapToObj(i -> receive[i] == send[i] ? "." : "" + receive[i])
            .collect(Collectors.joining(" "));
    assertThat(changed).isEqualTo(changedByRank[world.getRank()]);
    assertThat(contents(buffer)).isEqualTo(receive);
  }

  @Test
  void gathersAndScatters() {
    run(
        3,
        w -> {
          int own = COUNTS[w.getRank()];
          int[] counts = {1, 2, 0};
          int[] places = {3, 0, 2};
          boolean isRoot = w.getRank() == 1;
          Datatype type = MPI.INT;
          w.iBarrier().waitFor();
          both(
              w,
              (_, r) -> w.bcast(r, 2, type, 1),
              (_, r) -> w.iBcast(r, 2, type, 1),
              "11 12 . .",
              ". . . .",
              "11 12 . .");
          both(
              w,
              (s, r) -> w.gather(s, 1, type, isRoot ? r : null, 1, isRoot ? type : null, 1),
              (s, r) -> w.iGather(s, 1, type, r, 1, type, 1),
              ". . . .",
              "1 11 21 .",
              ". . . .");
          both(
              w,
              (_, r) -> w.gather(r, 1, type, 1),
              (_, r) -> w.iGather(r, 1, type, 1),
              ". . . .",
              "1 . 21 .",
              ". . . .");
          both(
              w,
              (s, r) -> w.gatherv(s, own, type, r, COUNTS, PLACES, type, 1),
              (s, r) -> w.iGatherv(s, own, type, r, counts, places, type, 1),
              ". . . .",
              ". . . 1",
              ". . . .");
          both(
              w,
              (s, r) -> {
                if (isRoot) {
                  w.gatherv(r, counts, places, type, 1);
                } else {
                  w.gatherv(s, own, type, 1);
                }
              },
              (s, r) ->
                  isRoot ? w.iGatherv(r, counts, places, type, 1) : w.iGatherv(s, own, type, 1),
              ". . . .",
              ". . . 1",
              ". . . .");
          both(
              w,
              (s, r) -> w.scatter(isRoot ? s : null, 1, type, r, 1, type, 1),
              (s, r) -> w.iScatter(s, 1, type, r, 1, type, 1),
              "11 . . .",
              "12 . . .",
              "13 . . .");
          both(
              w,
              (_, r) -> w.scatter(r, 1, type, 1),
              (_, r) -> w.iScatter(r, 1, type, 1),
              "11 . . .",
              ". . . .",
              "13 . . .");
          both(
              w,
              (s, r) -> w.scatterv(s, counts, places, type, r, own, type, 2),
              (s, r) -> w.iScatterv(s, counts, places, type, r, own, type, 2),
              "24 . . .",
              "21 22 . .",
              ". . . .");
          both(
              w,
              (_, r) -> {
                if (isRoot) {
                  w.scatterv(r, counts, places, type, 1);
                } else {
                  w.scatterv(r, own, type, 1);
                }
              },
              (_, r) ->
                  isRoot ? w.iScatterv(r, counts, places, type, 1) : w.iScatterv(r, own, type, 1),
              "14 . . .",
              ". . . .",
              ". . . .");
          both(
              w,
              (s, r) -> w.allGather(s, 1, type, r, 1, type),
              (s, r) -> w.iAllGather(s, 1, type, r, 1, type),
              ". 11 21 .",
              "1 11 21 .",
              "1 11 21 .");
          both(
              w,
              (_, r) -> w.allGather(r, 1, type),
              (_, r) -> w.iAllGather(r, 1, type),
              ". 12 23 .",
              "1 . 23 .",
              "1 12 . .");
          both(
              w,
              (s, r) -> w.allGatherv(s, own, type, r, counts, places, type),
              (s, r) -> w.iAllGatherv(s, own, type, r, counts, places, type),
              "11 12 . 1",
              ". . . 1",
              "11 12 . 1");
          both(
              w,
              (_, r) -> w.allGatherv(r, counts, places, type),
              (_, r) -> w.iAllGatherv(r, counts, places, type),
              "11 12 . .",
              ". . . 4",
              "11 12 . 4");
        });
  }

  @Test
  void exchanges() {
    run(
        3,
        w -> {
          int[] up = {0, 1, 2};
          int[] down = {3, 2, 0};
          int[] upBytes = {0, 4, 8};
          int[] downBytes = {12, 8, 0};
          Datatype type = MPI.INT;
          Datatype[] types = {type, type, type};
          both(
              w,
              (s, r) -> w.allToAll(s, 1, type, r, 1, type),
              (s, r) -> w.iAllToAll(s, 1, type, r, 1, type),
              ". 11 21 .",
              "2 . 22 .",
              "3 13 . .");
          both(
              w,
              (s, r) -> w.allToAllv(s, ONES, up, type, r, ONES, down, type),
              (s, r) -> w.iAllToAllv(s, ONES, up, type, r, ONES, down, type),
              "21 . 11 1",
              "22 . 12 2",
              "23 . 13 3");
          both(
              w,
              (s, r) -> w.allToAllw(s, ONES, upBytes, types, r, ONES, downBytes, types),
              (s, r) -> w.iAllToAllw(s, ONES, upBytes, types, r, ONES, downBytes, types),
              "21 . 11 1",
              "22 . 12 2",
              "23 . 13 3");
          CartComm line = w.createCart(new int[] {3}, new boolean[1], false);
          both(
              w,
              (s, r) -> line.neighborAllGather(s, 1, type, r, 1, type),
              (s, r) -> line.iNeighborAllGather(s, 1, type, r, 1, type),
              ". 11 . .",
              "1 21 . .",
              "11 . . .");
          both(
              w,
              (s, r) -> line.neighborAllGatherv(s, 1, type, r, ONES, down, type),
              (s, r) -> line.iNeighborAllGatherv(s, 1, type, r, ONES, down, type),
              ". . 11 .",
              ". . 21 1",
              ". . . 11");
          both(
              w,
              (s, r) -> line.neighborAllToAll(s, 1, type, r, 1, type),
              (s, r) -> line.iNeighborAllToAll(s, 1, type, r, 1, type),
              ". 11 . .",
              "2 21 . .",
              "12 . . .");
          GraphComm star = w.createGraph(new int[] {2, 3, 4}, new int[] {2, 1, 0, 0}, false);
          both(
              w,
              (s, r) -> star.neighborAllToAllv(s, ONES, up, type, r, ONES, down, type),
              (s, r) -> star.iNeighborAllToAllv(s, ONES, up, type, r, ONES, down, type),
              ". . 11 21",
              ". . . 2",
              ". . . 1");
          assertRefused(
              MPI.ERR_TOPOLOGY,
              "no topology",
              () -> w.neighborAllGather(up, 1, type, down, 1, type));
          assertRefused(
              MPI.ERR_ARG, "3 counts, not 1", () -> w.allGatherv(up, new int[1], up, type));
        });
  }

  @Test
  void reductions() {
    run(
        3,
        w -> {
          Datatype type = MPI.INT;
          Op op = MPI.SUM;
          both(
              w,
              (s, r) -> w.reduce(s, w.getRank() == 2 ? r : null, 2, type, op, 2),
              (s, r) -> w.iReduce(s, r, 2, type, op, 2),
              ". . . .",
              ". . . .",
              "33 36 . .");
          both(
              w,
              (_, r) -> w.reduce(r, 1, type, op, 0),
              (_, r) -> w.iReduce(r, 1, type, op, 0),
              "33 . . .",
              ". . . .",
              ". . . .");
          both(
              w,
              (s, r) -> w.allReduce(s, r, 1, type, op),
              (s, r) -> w.iAllReduce(s, r, 1, type, op),
              "33 . . .",
              "33 . . .",
              "33 . . .");
          Datatype odd = Datatype.createIndexed(new int[] {1, 1}, new int[] {3, 0}, type);
          both(
              w,
              (_, r) -> w.allReduce(r, 1, odd, op),
              (_, r) -> w.iAllReduce(r, 1, odd, op),
              "33 . . 42",
              "33 . . 42",
              "33 . . 42");
          both(
              w,
              (s, r) -> w.scan(s, r, 1, type, op),
              (s, r) -> w.iScan(s, r, 1, type, op),
              ". . . .",
              "12 . . .",
              "33 . . .");
          both(
              w,
              (_, r) -> w.scan(r, 1, type, op),
              (_, r) -> w.iScan(r, 1, type, op),
              ". . . .",
              "12 . . .",
              "33 . . .");
          both(
              w,
              (s, r) -> w.exScan(s, r, 1, odd, op),
              (s, r) -> w.iExScan(s, r, 1, odd, op),
              ". . . .",
              "1 . . 4",
              "12 . . 18");
          both(
              w,
              (_, r) -> w.exScan(r, 1, type, op),
              (_, r) -> w.iExScan(r, 1, type, op),
              ". . . .",
              "1 . . .",
              "12 . . .");
          both(
              w,
              (s, r) -> w.reduceScatter(s, r, COUNTS, type, op),
              (s, r) -> w.iReduceScatter(s, r, COUNTS, type, op),
              "33 . . .",
              "36 39 . .",
              ". . . .");
          both(
              w,
              (_, r) -> w.reduceScatter(r, COUNTS, type, op),
              (_, r) -> w.iReduceScatter(r, COUNTS, type, op),
              "33 . . .",
              "36 39 . .",
              ". . . .");
          both(
              w,
              (s, r) -> w.reduceScatterBlock(s, r, 1, type, op),
              (s, r) -> w.iReduceScatterBlock(s, r, 1, type, op),
              "33 . . .",
              "36 . . .",
              "39 . . .");
          both(
              w,
              (_, r) -> w.reduceScatterBlock(r, 1, type, op),
              (_, r) -> w.iReduceScatterBlock(r, 1, type, op),
              "33 . . .",
              "36 . . .",
              "39 . . .");
          assertRefused(
              MPI.ERR_TYPE, "not int[]", () -> w.allReduce(new int[2], 1, MPI.DOUBLE, op));
          assertRefused(
              MPI.ERR_BUFFER,
              "byte order",
              () -> w.allReduce(ByteBuffer.allocate(8).order(ByteOrder.BIG_ENDIAN), 1, type, op));
          assertRefused(
              MPI.ERR_NOT_SAME,
              "allreduce",
              // On w, the revocation could strike a rank that is still in the last good call.
              () -> w.dup().allReduce(new int[9], 1 + w.getRank(), type, op));
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2000})
  void aUserOperationGetsWholeItemsInRankOrder(int width) {
    Op digits =
        new Op(
            new UserFunction() {
              @Override
              public void call(Object in, Object inOut, int count, Datatype type) {
                for (int i = 0; i < count * type.getExtent(); i += 2) {
                  ((int[]) inOut)[i] = Integer.parseInt(((int[]) in)[i] + "" + ((int[]) inOut)[i]);
                }
              }
            },
            false);
    Datatype evens =
        Datatype.createResized(Datatype.createVector(width, 1, 2, MPI.INT), 0, 8 * width);
    run(
        3,
        world -> {
          int count = 6000 / width;
          int[] values = new int[12_000];
          Arrays.fill(values, world.getRank() + 1);
          int[] before = new int[values.length];
          world.exScan(values, before, count, evens, digits);
          world.allReduce(values, count, evens, digits);
          assertThat(List.of(values[11_998], values[11_999], before[11_998], before[11_999]))
              .containsExactly(123, world.getRank() + 1, List.of(0, 1, 12).get(world.getRank()), 0);
        });
    int[] right = {2, 7};
    Comm.reduceLocal(new int[] {1, 7}, right, 1, MPI.INT, digits);
    Comm.reduceLocal(new int[] {1, 7}, right, 2, MPI.INT, MPI.SUM);
    assertThat(right).containsExactly(13, 14);
    assertThat(digits.isCommutative()).isFalse();
    digits.free();
    assertThat(digits.isNull()).isTrue();
    assertRefused(MPI.ERR_OP, "freed", () -> Comm.reduceLocal(right, right, 1, MPI.INT, digits));
    assertRefused(MPI.ERR_OP, "predefined", MPI.SUM::free);
  }

  @Test
  void pairsAndComplexNumbers() {
    run(
        3,
        world -> {
          int rank = world.getRank();
          int value = rank == 0 ? 5 : -2;
          ByteBuffer bytes = MPI.newByteBuffer(32);
          Int2.Data ints = MPI.int2.getData(bytes);
          ints.putValue(value);
          ints.putIndex(rank);
          world.allReduce(bytes, 1, MPI.INT2, MPI.MINLOC);
          assertThat(List.of(ints.getValue(), ints.getIndex())).containsExactly(-2, 1);
          ShortInt.Data shorts = MPI.shortInt.getData(bytes, 1);
          shorts.putValue((short) value);
          shorts.putIndex(rank);
          world.allReduce(bytes, 2, MPI.SHORT_INT, MPI.MINLOC);
          assertThat(List.of((int) shorts.getValue(), shorts.getIndex())).containsExactly(-2, 1);
          LongInt.Data longs = MPI.longInt.getData(bytes, 1);
          longs.putValue(Long.MAX_VALUE - 5 + value);
          longs.putIndex(-rank);
          world.allReduce(bytes, 2, MPI.LONG_INT, MPI.MAXLOC);
          assertThat(List.of(longs.getValue(), (long) longs.getIndex()))
              .containsExactly(Long.MAX_VALUE, 0L);
          FloatInt.Data floats = MPI.floatInt.getData(bytes);
          floats.putValue(value);
          floats.putIndex(-rank);
          world.allReduce(bytes, 1, MPI.FLOAT_INT, MPI.MINLOC);
          assertThat(List.of(floats.getValue(), (float) floats.getIndex()))
              .containsExactly(-2f, -2f);
          byte[] array = new byte[MPI.DOUBLE_INT.getExtent()];
          DoubleInt.Data doubles = MPI.doubleInt.getData(array);
          doubles.putValue(-value);
          doubles.putIndex(rank);
          world.allReduce(array, 1, MPI.DOUBLE_INT, MPI.MAXLOC);
          assertThat(List.of(doubles.getValue(), (double) doubles.getIndex()))
              .containsExactly(2.0, 1.0);

          float[] singles = new float[2];
          FloatComplex single = FloatComplex.get(singles);
          single.putReal(1);
          single.putImag(rank);
          world.allReduce(singles, 1, MPI.FLOAT_COMPLEX, MPI.SUM);
          assertThat(List.of(single.getReal(), FloatComplex.get(single.getBuffer()).getImag()))
              .containsExactly(3f, 3f);
          DoubleComplex number = DoubleComplex.get(bytes);
          number.putReal(1);
          number.putImag(rank);
          world.allReduce(bytes, 1, MPI.DOUBLE_COMPLEX, MPI.PROD);
          assertThat(List.of(number.getReal(), DoubleComplex.get(number.getBuffer()).getImag()))
              .containsExactly(-1.0, 3.0);
          assertThat(DoubleComplex.get(new double[] {1, 2}).getImag()).isEqualTo(2);
          assertThat(FloatComplex.get(bytes.putFloat(4, 6)).getImag()).isEqualTo(6);
        });
  }

  @Test
  void aBroadcastOfTextMayBeShorterThanItsReceiversExpectButNotLonger() {
    run(
        3,
        world -> {
          char[] text = (world.getRank() == 1 ? "hi" : "....").toCharArray();
          world.bcast(text, text.length, MPI.CHAR, 1);
          assertThat(new String(text)).isEqualTo(world.getRank() == 1 ? "hi" : "hi..");
          byte[] bytes = {(byte) world.getRank(), 7, 8};
          Datatype ends = Datatype.createVector(2, 1, 2, MPI.BYTE);
          world.bcast(
              bytes, world.getRank() == 1 ? 1 : 3, world.getRank() == 1 ? ends : MPI.BYTE, 1);
          assertThat(bytes).containsExactly(1, world.getRank() == 1 ? 7 : 8, 8);
          var other = world.dup();
          assertRefused(
              MPI.ERR_NOT_SAME,
              "broadcast(BYTE, CHAR or PACKED",
              () -> {
                other.bcast(new byte[8], 1, other.getRank() == 0 ? MPI.LONG : MPI.BYTE, 0);
                other.barrier();
              });
          assertRefused(
              MPI.ERR_NOT_SAME,
              "broadcast(4 SHORT",
              () -> {
                world.bcast(text, text.length, MPI.CHAR, 0);
                world.barrier();
              });
        });
  }
}
