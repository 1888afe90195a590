package io.roundhouse;

import static io.roundhouse.Clusters.pattern;
import static io.roundhouse.Communicator.ANY_SOURCE;
import static io.roundhouse.Communicator.ANY_TAG;
import static io.roundhouse.Wiretap.Sign.ADVERTISEMENT;
import static io.roundhouse.Wiretap.Sign.STARTED_MESSAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReceiverFirstTest {
  private static final int LARGE = 3000;
  private static final int TAG = 7;

  private final Forced forced = new Forced(Protocol.RECEIVER_FIRST);

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void advertisementsMayCrossEagerAndLargeMessages(boolean lendsThreads) throws Exception {
    forced.run(
        2,
        Clusters.TINY + "progress.lend-threads = " + lendsThreads,
        world -> storm(world, lendsThreads ? 1 : 2, 300));
    forced.assertItRanAlone();
  }

  /** Both ranks post a roomy receive and send at once, so that the two cross in every way. */
  static void storm(Communicator world, long seed, int rounds) {
    Random shared = new Random(seed);
    int peer = 1 - world.rank();
    for (int round = 0; round < rounds; round++) {
      int tag = shared.nextInt(2);
      int[] counts = {size(shared), size(shared)};
      int[] into = new int[LARGE];
      Request<Status> received = world.receive(Buffer.of(into), peer, tag);
      if (shared.nextInt(8) == 0) {
        world.barrier().join();
      }
      Request<Void> sent = world.send(Buffer.of(pattern(counts[peer], round)), peer, tag);
      int count = counts[world.rank()];
      assertThat(received.join().count()).isEqualTo(count);
      assertThat(into).isEqualTo(Arrays.copyOf(pattern(count, round), LARGE));
      sent.join();
    }
  }

  private static int size(Random random) {
    return random.nextInt(random.nextBoolean() ? 80 : LARGE + 1);
  }

  @Test
  void wildcardReceivesKeepTheirTurn() throws Exception {
    int[][] kinds = {{1, TAG}, {ANY_SOURCE, TAG}, {1, ANY_TAG}};
    forced.run(
        2,
        world -> {
          for (int order = 0; order < 27; order++) {
            int[][] into = new int[3][LARGE];
            List<Request<?>> requests = new ArrayList<>();
            for (int i = 0, digits = order; world.rank() == 0 && i < 3; i++, digits /= 3) {
              int[] kind = kinds[digits % 3];
              requests.add(world.receive(Buffer.of(into[i]), kind[0], kind[1]));
            }
            world.barrier().join();
            for (int i = 0; world.rank() == 1 && i < 3; i++) {
              requests.add(world.send(Buffer.of(pattern(LARGE, order + i)), 0, TAG));
            }
            Request.all(requests).join();
            for (int i = 0; world.rank() == 0 && i < 3; i++) {
              assertThat(into[i]).isEqualTo(pattern(LARGE, order + i));
            }
          }
        });
    forced.assertItRanAlone();
  }

  @Test
  void aCancelledReceiveLeavesItsMessageToTheNextAndLosesNoSlot() throws Exception {
    AtomicLong startedBefore = new AtomicLong();
    forced.run(
        2,
        Clusters.TINY,
        world -> {
          for (int round = 0; round < 100; round++) {
            cancelAround(world, round);
          }
          world.barrier().join();
          startedBefore.set(forced.count(STARTED_MESSAGE));
          // A rail has one slot to advertise, so none must have been left promised.
          for (int round = 0; round < 10; round++) {
            receiveFirst(world, Buffer.of(new int[LARGE])).join();
          }
        });
    assertThat(forced.count(STARTED_MESSAGE)).isGreaterThan(startedBefore.get());
  }

  /** In even rounds the cancel comes before the send, and in odd ones they race. */
  private static void cancelAround(Communicator world, int round) {
    boolean races = round % 2 == 1;
    if (world.rank() == 1) {
      world.barrier().join();
      world.send(Buffer.of(pattern(LARGE, round)), 0, TAG).join();
      return;
    }
    int[] first = new int[LARGE];
    Request<Status> doomed = world.receive(Buffer.of(first), 1, TAG);
    if (!races) {
      doomed.cancel();
      assertThatThrownBy(doomed::join).isInstanceOf(CancelledException.class);
    }
    world.barrier().join();
    doomed.cancel();
    int[] taker = first;
    try {
      doomed.join();
    } catch (CancelledException _) {
      taker = new int[LARGE];
      world.receive(Buffer.of(taker), 1, TAG).join();
      assertThat(first).isEqualTo(new int[LARGE]);
    }
    assertThat(taker).isEqualTo(pattern(LARGE, round));
  }

  @Test
  void aStartedMessageThatDoesNotFitTouchesNothing() throws Exception {
    forced.run(
        2,
        Clusters.TINY,
        world -> {
          for (int round = 0; round < 10; round++) {
            int[] tooShort = new int[LARGE - 1];
            float[] otherType = new float[LARGE];
            expectFailure(world, Buffer.of(tooShort), "holds " + (LARGE - 1));
            expectFailure(world, Buffer.of(otherType), "type is FLOAT");
            assertThat(tooShort).isEqualTo(new int[LARGE - 1]);
            assertThat(otherType).isEqualTo(new float[LARGE]);
          }
          forced.assertSeen(STARTED_MESSAGE);
          storm(world, 3, 20);
        });
  }

  @Test
  void aRankMayCloseWithReceivesAdvertised() throws Exception {
    List<Request<Status>> unmatched = new ArrayList<>();
    forced.run(
        2,
        world -> {
          world.barrier().join();
          for (int tag = 0; world.rank() == 0 && tag < 3; tag++) {
            unmatched.add(world.receive(Buffer.of(new int[LARGE]), 1, tag));
          }
          while (forced.count(ADVERTISEMENT) == 0 && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(1_000_000);
          }
        });
    assertThat(unmatched)
        .hasSize(3)
        .allSatisfy(receive -> assertThatThrownBy(receive::join).hasMessageContaining("closed"));
  }

  private static void expectFailure(Communicator world, Buffer into, String message) {
    Request<?> request = receiveFirst(world, into);
    if (world.rank() == 0) {
      assertThatThrownBy(request::join).hasMessageContaining(message);
    } else {
      request.join();
    }
  }

  /** Returns rank 0's receive, or rank 1's later send. */
  private static Request<?> receiveFirst(Communicator world, Buffer into) {
    world.barrier().join();
    Request<Status> received = world.rank() == 0 ? world.receive(into, 1, TAG) : null;
    world.barrier().join();
    return received != null ? received : world.send(Buffer.of(pattern(LARGE, 1)), 0, TAG);
  }
}
