package programs.openmpi;

import static org.assertj.core.api.Assertions.assertThat;
import static programs.openmpi.Ranks.assertRefused;
import static programs.openmpi.Ranks.direct;
import static programs.openmpi.Ranks.run;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import mpi.Count;
import mpi.Datatype;
import mpi.DoubleInt;
import mpi.MPI;
import mpi.Status;
import mpi.Struct;
import org.junit.jupiter.api.Test;

class DatatypesTest {
  /** A datatype of ints, with the indices that the standard's definition gives one item. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Model(Datatype type, int[] indices, int lower, int upper) {
    static Model draw(Random random, int depth) {
      if (depth == 0) {
        return new Model(MPI.INT, new int[] {0}, 0, 1);
      }
      Model old = draw(random, depth - 1);
      int extent = old.upper - old.lower;
      int count = 1 + random.nextInt(3);
      int length = 1 + random.nextInt(2);
      int stride = random.nextInt(-3, 5);
      int[] even = IntStream.range(0, count).map(i -> i * stride).toArray();
      int[] uneven = random.ints(count, -3, 6).toArray();
      int[] lengths = IntStream.generate(() -> length).limit(count).toArray();
      Datatype[] types = Collections.nCopies(count, old.type).toArray(new Datatype[0]);
      return switch (random.nextInt(7)) {
        case 0 -> old.at(Datatype.createContiguous(length, old.type), new int[1], length);
        case 1 ->
            old.at(
                Datatype.createVector(count, length, stride, old.type),
                times(even, extent),
                length);
        case 2 -> old.at(Datatype.createHVector(count, length, 4 * stride, old.type), even, length);
        case 3 ->
            old.at(
                Datatype.createIndexed(lengths, uneven, old.type), times(uneven, extent), length);
        case 4 ->
            old.at(Datatype.createHIndexed(lengths, times(uneven, 4), old.type), uneven, length);
        case 5 -> old.at(Datatype.createStruct(lengths, times(uneven, 4), types), uneven, length);
        default ->
            new Model(
                Datatype.createResized(old.type, 4 * stride, 4 * count),
                old.indices,
                stride,
                stride + count);
      };
    }

    Model at(Datatype made, int[] starts, int length) {
      int[] items =
          Arrays.stream(starts)
              .flatMap(start -> IntStream.range(0, length).map(i -> start + i * (upper - lower)))
              .toArray();
      return new Model(
          made,
          Arrays.stream(items)
              .flatMap(item -> Arrays.stream(indices).map(index -> item + index))
              .toArray(),
          Arrays.stream(items).min().orElseThrow() + lower,
          Arrays.stream(items).max().orElseThrow() + upper);
    }

    private static int[] times(int[] values, int factor) {
      return Arrays.stream(values).map(value -> value * factor).toArray();
    }
  }

  @Test
  void randomTypesSelectWhatTheirDefinitionsSay() {
    int origin = 10_000;
    int[] numbers = IntStream.range(-origin, origin).toArray();
    run(
        1,
        world -> {
          Random random = new Random(1);
          IntBuffer inDirect = MPI.slice(direct(numbers), origin);
          for (int trial = 0; trial < 600; trial++) {
            Model model = Model.draw(random, 1 + trial % 3);
            int count = 1 + random.nextInt(3);
            int[] expected = model.at(model.type, new int[1], count).indices;
            assertThat(List.of(model.type.Lb(), model.type.Ub(), model.type.Size()))
                .containsExactly(model.lower, model.upper, model.indices.length);
            int[] got = new int[expected.length];
            world.sendRecv(
                trial % 2 == 0 ? inDirect : MPI.slice(numbers, origin),
                count,
                model.type,
                0,
                0,
                got,
                got.length,
                MPI.INT,
                0,
                0);
            assertThat(got).as("trial %d", trial).isEqualTo(expected);

            int[] spread = new int[numbers.length];
            int sent = random.nextInt(got.length + 1);
            Status status =
                world.sendRecv(
                    got, sent, MPI.INT, 0, 0, MPI.slice(spread, origin), count, model.type, 0, 0);
            assertThat(status.getElements(model.type)).isEqualTo(sent);
            Arrays.stream(got, 0, sent)
                .distinct()
                .forEach(index -> spread[origin + index] -= index);
            assertThat(Arrays.equals(spread, new int[spread.length]))
                .as("trial %d", trial)
                .isTrue();
          }
        });
  }

  @Test
  void packedDataAndTypedDataMatchEachOther() {
    run(
        1,
        world -> {
          byte[] packed = new byte[world.packSize(3, MPI.INT)];
          int end =
              world.pack(
                  new int[] {3},
                  1,
                  MPI.INT,
                  packed,
                  world.Pack(new int[] {0, 1, 2}, 1, 2, MPI.INT, packed, 0));
          int[] got = new int[3];
          world.sendRecv(packed, end, MPI.PACKED, 0, 0, got, 3, MPI.INT, 0, 0);
          assertThat(got).containsExactly(1, 2, 3);
          assertThat(
                  world
                      .sendRecv(new int[] {4, 5}, 2, MPI.INT, 0, 0, packed, 12, MPI.PACKED, 0, 0)
                      .getCount(MPI.PACKED))
              .isEqualTo(8);
          assertThat(world.unpack(packed, 4, got, 1, MPI.INT)).isEqualTo(8);
          assertThat(got).containsExactly(5, 2, 3);
          assertRefused(
              MPI.ERR_TRUNCATE, "position 9", () -> world.pack(got, 1, MPI.INT, packed, 9));
          assertRefused(
              MPI.ERR_TYPE,
              "BYTE",
              () -> world.sendRecv(packed, 12, MPI.BYTE, 0, 0, got, 3, MPI.INT, 0, 0));

          ByteBuffer bytes = MPI.newByteBuffer(13).putFloat(1, 1.5f).putFloat(9, 2.5f);
          float[] floats = new float[2];
          world.sendRecv(
              MPI.slice(bytes, 1),
              1,
              Datatype.createVector(2, 1, 2, MPI.FLOAT),
              0,
              0,
              floats,
              2,
              MPI.FLOAT,
              0,
              0);
          assertThat(floats).containsExactly(1.5f, 2.5f);
        });
  }

  private static final class Body extends Struct {
    final int[] fields = {
      addByte(), addChar(), addShort(), addInt(), addLong(), addFloat(), addDouble()
    };
    final int nearest = setOffset(32).addStruct(MPI.doubleInt);
    final int pair = addData(MPI.INT2);

    @Override
    protected View newData() {
      return new View();
    }

    final class View extends Struct.Data {
      void fill(int n) {
        putByte(fields[0], (byte) n);
        putChar(fields[1], (char) n);
        putShort(fields[2], (short) n);
        putInt(fields[3], n);
        putLong(fields[4], n);
        putFloat(fields[5], n);
        putDouble(fields[6], n);
        DoubleInt.Data inner = getData(MPI.doubleInt, nearest);
        inner.putIndex(n);
        getBuffer(MPI.INT2, pair).putInt(4, n);
      }

      double[] values() {
        return new double[] {
          getByte(fields[0]),
          getChar(fields[1]),
          getShort(fields[2]),
          getInt(fields[3]),
          (double) getLong(fields[4]),
          getFloat(fields[5]),
          getDouble(fields[6]),
          getBuffer().getInt(nearest + 8),
          getInt(pair, 1)
        };
      }
    }
  }

  @Test
  void structsTravelInMessagesAndCollectives() {
    run(
        2,
        world -> {
          Body body = new Body();
          assertThat(List.of(body.getExtent(), body.getType().getSize())).containsExactly(56, 49);
          ByteBuffer bodies = MPI.newByteBuffer(2 * body.getExtent());
          body.<Body.View>getData(bodies, world.getRank()).fill(7 + world.getRank());
          world.allGather(bodies, 1, body.getType());
          assertThat(body.<Body.View>getData(bodies, 1).values()).containsOnly(8);
          byte[] copy = new byte[bodies.capacity()];
          int peer = 1 - world.getRank();
          Status status =
              world.sendRecv(bodies, 1, body.getType(), peer, 0, copy, 2, body.getType(), peer, 0);
          assertThat(body.<Body.View>getData(copy).values()).containsOnly(7);
          assertThat(body.<Body.View>getData(copy, 1).values()).containsOnly(0);
          assertThat(status.getElements(body.getType())).isEqualTo(11);
          assertRefused(MPI.ERR_TYPE, "in use", body::addInt);
        });
  }

  @Test
  void sizesNamesAndAttributes() {
    Datatype column = Datatype.createResized(Datatype.createVector(3, 1, 4, MPI.DOUBLE), -8, 16);
    column.commit();
    column.setName("column");
    assertThat(
            List.of(
                column.getLb(),
                column.getExtent(),
                column.getTrueLb(),
                column.getTrueExtent(),
                column.getSize()))
        .containsExactly(-1, 2, 0, 9, 3);
    assertThat(List.of(column.getName(), column.toString(), MPI.INT.getName()))
        .containsExactly("column", "column", "MPI_INT");
    int key = Datatype.createKeyval();
    column.setAttr(key, "value");
    Datatype copy = column.clone();
    column.deleteAttr(key);
    assertThat(column.getAttr(key)).isNull();
    column.free();
    Datatype.freeKeyval(key);
    assertThat(copy.getAttr(key)).isEqualTo("value");
    assertThat(column.isNull()).isTrue();
    assertRefused(MPI.ERR_KEYVAL, "freed", () -> copy.setAttr(key, 1));
    assertRefused(MPI.ERR_TYPE, "predefined", MPI.INT::free);
    assertRefused(MPI.ERR_COUNT, "-1", () -> Datatype.createContiguous(-1, MPI.INT));
    assertRefused(
        MPI.ERR_TYPE,
        "10000000",
        () -> Datatype.createContiguous(Integer.MAX_VALUE, MPI.DOUBLE_INT));

    Status status = new Status();
    status.setElements(MPI.DOUBLE_INT, 3);
    assertThat(List.of(status.getCount(MPI.BYTE), status.getCount(MPI.DOUBLE_INT)))
        .containsExactly(20, MPI.UNDEFINED);
    Count many = new Count(0);
    many.setCount(1L << 40);
    status.setElementsX(MPI.INT, many);
    assertThat(status.getElementsX(MPI.INT).equals(many)).isTrue();
    assertThat(List.of(many.compareTo(new Count(1)), many.hashCode()))
        .containsExactly(1, new Count(1L << 40).hashCode());
    assertThat(status.getCount(MPI.INT)).isEqualTo(MPI.UNDEFINED);
  }

  @Test
  void everyKindOfBufferCanBeMadeAndSliced() {
    List<java.nio.Buffer> slices =
        List.of(
            MPI.slice(MPI.newCharBuffer(3), 1),
            MPI.slice(MPI.newShortBuffer(3), 1),
            MPI.slice(MPI.newLongBuffer(3), 1),
            MPI.slice(MPI.newFloatBuffer(3), 1),
            MPI.slice(MPI.newDoubleBuffer(3), 1),
            MPI.slice(new byte[3], 1),
            MPI.slice(new char[3], 1),
            MPI.slice(new short[3], 1),
            MPI.slice(new long[3], 1),
            MPI.slice(new float[3], 1),
            MPI.slice(new double[3], 1));
    assertThat(slices).allMatch(slice -> slice.capacity() == 2);
    assertThat(MPI.slice(MPI.newByteBuffer(2), 1).order()).isEqualTo(ByteOrder.nativeOrder());
    MPI.Buffer_attach(new byte[0]);
    mpjbuf.Buffer packed = new mpjbuf.Buffer(4);
    packed.setSize(4);
    packed.commit();
    packed.clear();
    assertThat(packed.getSize()).isZero();
  }
}
