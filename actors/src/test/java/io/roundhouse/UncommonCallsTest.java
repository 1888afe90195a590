package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What layers on the public API need: untyped data, previews, and communicators of a few. */
class UncommonCallsTest {
  @ParameterizedTest
  @CsvSource({"3, shm", "70000, shm", "70000, tcp"})
  void untypedBytesMatchAnyTypeAtEitherEnd(int count, String transport) {
    Clusters.of(2, "transports = " + transport)
        .run(
            world -> {
              int[] numbers = Clusters.pattern(count, 1);
              if (world.rank() == 0) {
                Buffer packed = Buffer.of(numbers).untyped();
                Buffer odd = Buffer.of(new byte[4 * count - 1]);
                for (Buffer data :
                    List.of(packed, Buffer.of(numbers), odd.untyped(), odd, packed)) {
                  world.send(data, 1, 0).join();
                }
                return;
              }
              int[] got = new int[count + 1];
              assertThat(world.preview(0, 0).join())
                  .isEqualTo(new Preview(new Status(0, 0, 4L * count), ElementType.BYTE));
              assertThat(world.receive(Buffer.of(got), 0, 0).join().count()).isEqualTo(count);
              assertThat(Arrays.copyOf(got, count)).isEqualTo(numbers);
              assertThat(world.preview(0, 0).join().type()).isEqualTo(ElementType.INT);
              assertThat(world.tryPreview(0, 0))
                  .contains(new Preview(new Status(0, 0, count), ElementType.INT));
              Arrays.fill(got, 0);
              assertThat(world.receive(Buffer.of(got).untyped(), 0, 0).join().count())
                  .isEqualTo(4L * count);
              assertThat(Arrays.copyOf(got, count)).isEqualTo(numbers);
              for (int wrong = 0; wrong < 2; wrong++) {
                assertThatThrownBy(world.receive(Buffer.of(got), 0, 0)::join)
                    .hasMessageContaining("type is INT");
              }
              assertThatThrownBy(world.receive(Buffer.of(new int[1]), 0, 0)::join)
                  .isInstanceOf(TruncatedMessageException.class)
                  .hasMessageContaining("holds 1 INT");
            });
  }

  @Test
  void someRanksMakeACommunicatorWhileTheOthersDoSomethingElse() {
    Clusters.of(4)
        .run(
            world -> {
              Request<Message> stray = world.receive(Communicator.ANY_SOURCE, Communicator.ANY_TAG);
              assertThat(
                      world
                          .among(new int[] {world.rank()}, 0)
                          .join()
                          .allreduce(5, Reduction.SUM)
                          .join())
                  .isEqualTo(5);
              if (world.rank() != 1) {
                List<Request<Communicator>> made =
                    IntStream.range(0, 40)
                        .mapToObj(i -> world.among(new int[] {3, 0, 2}, i % 2))
                        .toList();
                for (Request<Communicator> request : made) {
                  try (Communicator three = request.join()) {
                    int[] ranks = new int[3];
                    three.allgather(Buffer.of(new int[] {world.rank()}), Buffer.of(ranks)).join();
                    assertThat(ranks).containsExactly(3, 0, 2);
                  }
                }
              }
              world.barrier().join();
              assertThat(stray.isDone()).isFalse();
              world.barrier().join();
              for (int[] wrong :
                  new int[][] {{}, {world.rank(), world.rank()}, {world.rank(), 4}}) {
                assertThatThrownBy(() -> world.among(wrong, 0))
                    .isInstanceOf(IllegalArgumentException.class);
              }
            });
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void aMemberThatIsGoneLeavesNoneWaiting(int gone) {
    Clusters.of(3)
        .run(
            world -> {
              if (world.rank() != gone) {
                assertThatThrownBy(world.among(new int[] {0, 1, 2}, 0)::join)
                    .isInstanceOfAny(RankFailedException.class, RevokedException.class);
                // Neither may have needed the other's end to find out.
                int other = 3 - gone - world.rank();
                Request.all(List.of(world.send(Buffer.empty(), other, 0), world.receive(other, 0)))
                    .join();
              }
            });
  }

  @Test
  void dimensionsAreChosenWithoutAJob() {
    assertThat(CartesianCommunicator.dimensionsFor(24, 0, 2, 0)).containsExactly(4, 2, 3);
    assertThatThrownBy(() -> CartesianCommunicator.dimensionsFor(0, 0))
        .hasMessageContaining("not 0");
  }

  @Test
  void aReductionCombinesLocalBuffersInOrder() {
    long[] right = {1, 2, 3};
    Reduction.ofLongs("minus", (a, b) -> a - b)
        .combine(Buffer.of(new long[] {10, 20}), Buffer.of(right).strided(0, 2, 1, 2));
    Reduction.SUM.combine(Buffer.of(new long[] {100, 100, 100}), Buffer.of(right));
    assertThat(right).containsExactly(109, 102, 117);
    assertThatThrownBy(() -> Reduction.SUM.combine(Buffer.of(new long[1]), Buffer.of(right)))
        .hasMessageContaining("1 elements");
    assertThatThrownBy(
            () -> Reduction.AVERAGE.combine(Buffer.of(new double[1]), Buffer.of(new double[1])))
        .hasMessageContaining("AVERAGE");
  }
}
