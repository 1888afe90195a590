package io.roundhouse;

import static io.roundhouse.ElementType.BFLOAT16;
import static io.roundhouse.ElementType.FLOAT;
import static io.roundhouse.ElementType.FLOAT16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.planner.Planner;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SentAsTest {
  @ParameterizedTest
  @EnumSource(names = {"BFLOAT16", "FLOAT16"})
  void aMessageIsRoundedToNearestWithTiesToEven(ElementType wire) {
    int[] lowerHalves = {0, 1, 0x1000, 0x3000, 0x7fff, 0x8000, 0x8001, 0xffff};
    float[] sent = new float[lowerHalves.length << 16];
    for (int i = 0; i < sent.length; i++) {
      sent[i] = Float.intBitsToFloat(i << 16 | lowerHalves[i >> 16]);
    }
    float[] before = sent.clone();
    float[] received = new float[sent.length];
    Clusters.of(2)
        .run(
            world -> {
              if (world.rank() == 0) {
                world.send(Buffer.of(sent).sentAs(wire), 1, 0).join();
              } else {
                Status status = world.receive(Buffer.of(received).sentAs(wire), 0, 0).join();
                assertThat(status.count()).isEqualTo(sent.length);
              }
            });
    assertThat(Arrays.mismatch(received, rounded(before, wire))).isEqualTo(-1);
    assertThat(Arrays.mismatch(sent, before)).isEqualTo(-1);
  }

  @Test
  void itsViewsTravelAsTheWireTypeAlsoInOddChunks() {
    Clusters.of(2, Clusters.TINY + "pipeline.first-chunk = 193")
        .run(
            world -> {
              float[][] rows = {values(1, 3000), values(2, 3000)};
              Buffer columns =
                  Buffer.of(rows).sentAs(BFLOAT16).slice(1, 5999).strided(0, 2000, 2, 3);
              assertThat(columns.type()).isEqualTo(FLOAT);
              assertThat(columns.wireType()).isEqualTo(BFLOAT16);
              int other = 1 - world.rank();
              short[] bits = new short[4000];
              Request.all(
                      List.of(
                          world.send(columns, other, 0),
                          world.receive(Buffer.of(bits).untyped(), other, 0)))
                  .join();
              for (int i = 0; i < bits.length; i++) {
                int at = 1 + i / 2 * 3 + i % 2;
                assertThat(Float.intBitsToFloat(bits[i] << 16))
                    .isEqualTo(rounded(rows[at / 3000][at % 3000], BFLOAT16));
              }
            });
  }

  static Stream<String> settings() {
    return Stream.concat(
        Stream.of("", "limits.boards = 0", "transports = tcp", "transports = in-process"),
        Planner.algorithms(Operation.ALLREDUCE).stream()
            .map(name -> "collectives.allreduce.algorithm = " + name));
  }

  @ParameterizedTest
  @MethodSource("settings")
  void anAllreduceGivesAllRanksTheSameBitsNearTheExactResult(String settings) {
    Clusters.of(7, settings)
        .run(
            world -> {
              try (Communicator group = world.split(world.rank() < 2 ? 0 : 1, 0).join()) {
                for (int count : new int[] {1, 300, 70_001}) {
                  for (int way = 0; way < 4; way++) {
                    checkAllreduce(group, count, way, way == 3 ? FLOAT16 : BFLOAT16);
                  }
                }
              }
            });
  }

  /** In steps of bfloat16, each 1 would be lost beside the 256. */
  @ParameterizedTest
  @ValueSource(ints = {3, 100_000})
  void onABoardTheSumIsRoundedOnlyOnce(int count) {
    Clusters.of(5, "collectives.allreduce.algorithm = board")
        .run(
            world -> {
              float[] data = new float[count];
              Arrays.fill(data, world.rank() == 0 ? 256 : 1);
              world.allreduce(Buffer.of(data).sentAs(BFLOAT16), Reduction.SUM).join();
              assertThat(data).containsOnly(260);
            });
  }

  @Test
  void anAverageOfHalvesDoesNotOverflow() {
    Clusters.of(3)
        .run(
            world -> {
              float[] data = {60_000, 1};
              world.allreduce(Buffer.of(data).sentAs(FLOAT16), Reduction.AVERAGE).join();
              assertThat(data[0]).isBetween(59_900f, 60_100f);
              assertThat(data[1]).isOne();
            });
  }

  @Test
  void theOtherCollectivesConvertToo() {
    Clusters.of(3)
        .run(
            world -> {
              float[] all = values(7, 3 * 500);
              float[] expected = rounded(all, BFLOAT16);
              float[] data = world.rank() == 1 ? all.clone() : new float[all.length];
              world.broadcast(Buffer.of(data).sentAs(BFLOAT16), 1).join();
              assertThat(data).isEqualTo(expected);

              data = all.clone();
              Buffer whole = Buffer.of(data).sentAs(BFLOAT16);
              world.allgather(whole.slice(500L * world.rank(), 500), whole).join();
              assertThat(data).isEqualTo(expected);

              float[][] blocks = new float[6][250];
              List<Buffer> sends = new ArrayList<>();
              List<Buffer> receives = new ArrayList<>();
              for (int rank = 0; rank < 3; rank++) {
                sends.add(Buffer.of(all).slice(500L * world.rank(), 500).sentAs(BFLOAT16));
                receives.add(Buffer.of(blocks).sentAs(BFLOAT16).slice(500L * rank, 500));
              }
              world.alltoallw(sends, receives).join();
              assertThat(blocks[5]).isEqualTo(Arrays.copyOfRange(expected, 1250, 1500));

              float[] sum = new float[1];
              Reduction product =
                  Reduction.of(
                      "product",
                      FLOAT,
                      1,
                      (left, right, result) ->
                          result.set(
                              ValueLayout.JAVA_FLOAT,
                              0,
                              left.get(ValueLayout.JAVA_FLOAT, 0)
                                  * right.get(ValueLayout.JAVA_FLOAT, 0)));
              Buffer mine = Buffer.of(new float[] {world.rank() + 2}).sentAs(FLOAT16);
              world.scan(mine, Buffer.of(sum).sentAs(FLOAT16), product).join();
              assertThat(sum).containsExactly(new float[] {2, 6, 24}[world.rank()]);
            });
  }

  @Test
  void whatCannotBeSentSoIsRefused() {
    Buffer floats = Buffer.of(new float[4]);
    Buffer narrow = Buffer.of(new float[4]).sentAs(BFLOAT16);
    assertThat(narrow).hasToString("Buffer[4 FLOAT sent as BFLOAT16]");
    assertThat(narrow.sentAs(FLOAT).wireType()).isEqualTo(FLOAT);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Buffer.of(new double[1]).sentAs(BFLOAT16))
        .withMessageContaining("Only FLOAT");
    assertThatIllegalArgumentException().isThrownBy(() -> floats.sentAs(ElementType.SHORT));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Buffer.concat(List.of(floats, narrow)))
        .withMessageContaining("same type");
    Clusters.of(2)
        .run(
            world -> {
              assertThatIllegalArgumentException()
                  .isThrownBy(() -> world.allreduce(narrow, floats, Reduction.SUM).join())
                  .withMessageContaining("FLOAT sent as BFLOAT16");
              assertThatIllegalArgumentException()
                  .isThrownBy(() -> world.allreduce(narrow, Reduction.MIN_LOCATION).join())
                  .withMessageContaining("groups");
              assertThatIllegalArgumentException()
                  .isThrownBy(
                      () ->
                          world
                              .allreduce(Buffer.concat(List.of(narrow, narrow)), Reduction.SUM)
                              .join())
                  .withMessageContaining("overlap");
              Buffer mixed = world.rank() == 0 ? narrow : Buffer.of(new short[4], BFLOAT16);
              assertThatThrownBy(() -> world.allreduce(mixed, Reduction.SUM).join())
                  .hasMessageContaining("allreduce(4 FLOAT sent as BFLOAT16, SUM)")
                  .hasMessageContaining("allreduce(4 BFLOAT16, SUM)");
            });
  }

  private static void checkAllreduce(Communicator group, int count, int way, ElementType wire) {
    float[] mine = values(group.rank(), count);
    float[] result = way % 2 == 0 ? mine : new float[count];
    Reduction op = way < 2 ? Reduction.SUM : Reduction.AVERAGE;
    group.allreduce(Buffer.of(mine).sentAs(wire), Buffer.of(result).sentAs(wire), op).join();

    float[] ofFirst = result.clone();
    group.broadcast(Buffer.of(ofFirst), 0).join();
    assertThat(Arrays.mismatch(result, ofFirst)).isEqualTo(-1);
    assertThat(way % 2 == 0 || Arrays.equals(mine, values(group.rank(), count))).isTrue();
    List<float[]> all =
        IntStream.range(0, group.size()).mapToObj(rank -> values(rank, count)).toList();
    double worst = 0;
    for (int i = 0; i < count; i++) {
      double exact = 0;
      for (float[] values : all) {
        exact += values[i] / (way < 2 ? 1.0 : group.size());
      }
      worst = Math.max(worst, Math.abs(result[i] / exact - 1));
    }
    assertThat(worst).isLessThan((group.size() + 1) * (wire == BFLOAT16 ? 0x1p-8 : 0x1p-11));
  }

  private static float[] values(int seed, int count) {
    Random random = new Random(seed);
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = random.nextFloat(1, 100);
    }
    return values;
  }

  private static float[] rounded(float[] values, ElementType wire) {
    float[] rounded = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      rounded[i] = rounded(values[i], wire);
    }
    return rounded;
  }

  private static float rounded(float value, ElementType wire) {
    int spacing = Math.max(Math.getExponent(value), -126) - 7;
    return wire == FLOAT16
        ? Float.float16ToFloat(Float.floatToFloat16(value))
        : (float) Math.scalb(Math.rint(Math.scalb((double) value, -spacing)), spacing);
  }
}
