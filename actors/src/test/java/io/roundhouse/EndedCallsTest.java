package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.roundhouse.internal.wire.Fault;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What a call leaves behind once it has ended, however it has. */
class EndedCallsTest {
  private static final class Invalid extends RuntimeException {
    private static final long serialVersionUID = 1L;

    @SuppressWarnings("UnusedVariable")
    private final byte[] value;

    Invalid(byte[] value) {
      this.value = value;
    }
  }

  @Test
  void theRankThatAFailureNamesIsAmongTheFailedOnes() {
    CountDownLatch known = new CountDownLatch(3);
    Clusters.of(4)
        .run(
            world -> {
              world.barrier().join();
              if (world.rank() == 3) {
                known.await();
                return;
              }
              Request<Integer> next = world.nextFailure(Set.of());
              Request<Void> barrier = world.barrier();
              // The others hear of it only through the revocation, since rank 3 is in fact alive.
              if (world.rank() == 0) {
                world.members.job.loop.execute(
                    () ->
                        world
                            .members
                            .context
                            .calls
                            .pending
                            .first()
                            .giveUp(Fault.rankFailed(3, "has ended")));
              }
              try {
                assertThatThrownBy(barrier::join).isInstanceOf(RankFailedException.class);
                assertThat(world.failedRanks()).contains(3);
                assertThat(next.join()).isEqualTo(3);
              } finally {
                known.countDown();
              }
              known.await();
            });
  }

  @Test
  void failedCollectivesLeaveTheirCausesToTheCollector() {
    Codec<byte[]> refusing =
        Codec.of(
            value -> {
              throw new Invalid(value);
            },
            bytes -> bytes);
    Clusters.of(2)
        .run(
            world -> {
              List<WeakReference<byte[]>> values = new ArrayList<>();
              for (int i = 0; i < 600; i++) {
                values.add(fail(world.objects(refusing)));
              }
              assertThat(world.allreduce(1, Reduction.SUM).join()).isEqualTo(2);
              assertCollected(values);
              CompletableFuture<Long> kept = new CompletableFuture<>();
              world.members.job.loop.execute(
                  () ->
                      kept.complete(
                          LongStream.range(0, 600)
                              .filter(call -> world.members.context.revocation(true, call) != null)
                              .count()));
              assertThat(kept.join()).as("the failures that are remembered").isEqualTo(256);
            });
  }

  private static WeakReference<byte[]> fail(ObjectCommunicator<byte[]> objects) {
    byte[] value = new byte[100];
    assertThatThrownBy(objects.allgather(value)::join).isInstanceOf(RoundhouseException.class);
    return new WeakReference<>(value);
  }

  @Test
  void aRequestThatIsKeptHoldsNeitherItsBuffersNorItsReduction() {
    Clusters.of(2)
        .run(
            world -> {
              List<Request<?>> kept = new ArrayList<>();
              List<WeakReference<long[]>> arrays = new ArrayList<>();
              for (int count : new int[] {1, 100_000}) {
                exchange(world, count, kept, arrays);
              }
              Request.all(kept).join();
              assertCollected(arrays);
              assertThat(kept).allMatch(Request::isDone);
            });
  }

  private static void exchange(
      Communicator world, int count, List<Request<?>> kept, List<WeakReference<long[]>> arrays) {
    long[][] data = new long[4][count];
    long[] captured = data[3];
    Arrays.stream(data).map(WeakReference::new).forEach(arrays::add);
    kept.add(world.receive(Buffer.of(data[0]), 1 - world.rank(), 0));
    kept.add(world.send(Buffer.of(data[1]), 1 - world.rank(), 0));
    kept.add(
        world.allreduce(
            Buffer.of(data[2]), Reduction.ofLongs("sum", (a, b) -> a + b + captured[0])));
  }

  @Test
  void aStackOverflowStrikesOnlyTheCallThatRanOutOfStack() {
    Clusters.of(1)
        .run(
            world -> {
              // Often enough for the path to be compiled on the way.
              for (int attempt = 0; attempt < 20; attempt++) {
                FutureTask<Throwable> deep =
                    new FutureTask<>(() -> catchThrowable(() -> descend(world)));
                Thread.ofPlatform().stackSize(256 << 10).start(deep);
                assertThat(deep.get()).isInstanceOf(StackOverflowError.class);
                assertThat(world.allreduce(attempt, Reduction.SUM).join()).isEqualTo(attempt);
              }
            });
  }

  private static void descend(Communicator world) {
    Request<Status> received = world.receive(Buffer.of(new int[1]), 0, Communicator.ANY_TAG);
    world.send(Buffer.of(new int[1]), 0, 0).join();
    if (world.allreduce(1, Reduction.SUM).join() == 1 && received != null) {
      descend(world);
    }
  }

  @Test
  void waitersThatGiveUpLeaveTheRequest() {
    Clusters.of(1)
        .run(
            world -> {
              Request<Status> standing = world.receive(Buffer.empty(), 0, 0);
              List<WeakReference<Request<?>>> firsts = new ArrayList<>();
              for (int i = 0; i < 100; i++) {
                firsts.add(firstOf(world, standing));
              }
              assertCollected(firsts);
              assertThat(standing.isDone()).isFalse();
            });
  }

  private static WeakReference<Request<?>> firstOf(Communicator world, Request<?> standing) {
    Request<Integer> first = Request.any(List.of(standing, world.receive(Buffer.empty(), 0, 1)));
    world.send(Buffer.empty(), 0, 1).join();
    assertThat(first.join()).isOne();
    return new WeakReference<>(first);
  }

  private static void assertCollected(List<? extends WeakReference<?>> references) {
    for (int collections = 0;
        collections < 20 && references.stream().anyMatch(it -> !it.refersTo(null));
        collections++) {
      System.gc();
    }
    assertThat(references).allMatch(it -> it.refersTo(null));
  }
}
