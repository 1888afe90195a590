package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.roster.RailSurvey;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * An error, or a resource that runs out, ends the requests of the rank that it strikes, and blames
 * no other.
 */
class ExhaustionTest {
  private final OutOfMemoryError full = new OutOfMemoryError("Java heap space");

  @ParameterizedTest
  @ValueSource(strings = {"on", "off"})
  void anErrorOnTheLoopItselfEndsEveryRequest(String lends) {
    Clusters.of(2, "progress.lend-threads = " + lends)
        .withTimeout(Duration.ofSeconds(30))
        .run(
            world -> {
              world.agree(0).join();
              Request<Status> waiting = world.receive(Buffer.empty(), 1 - world.rank(), 0);
              if (world.rank() == 0) {
                world.members.job.loop.execute(
                    () -> {
                      throw full;
                    });
                assertThatThrownBy(waiting::join)
                    .hasMessageContainingAll("rank 0 has run out of memory", "-Xmx");
              } else {
                assertThatThrownBy(waiting::join).isInstanceOf(RankFailedException.class);
              }
              assertThatThrownBy(world.barrier()::join).isInstanceOf(RoundhouseException.class);
            });
  }

  @Test
  void requestsThatNoActorHoldsAnyMoreEndToo() {
    Clusters.of(1)
        .withTimeout(Duration.ofSeconds(30))
        .run(
            world -> {
              Job job = world.members.job;
              Promise<Void> polled = new Promise<>(job.requests);
              Request<Boolean> chained =
                  new Promise<Void>(job.requests).handle((_, failure) -> failure != null);
              job.fail(full);
              assertThat(chained.join()).isTrue();
              assertThat(polled.isDone()).isTrue();
              assertThatThrownBy(polled::join).hasCause(full);
            });
  }

  static Stream<Arguments> shortages() {
    return Stream.of(
        Arguments.of(
            (Runnable)
                () -> {
                  throw new TransportException("the memlock limit is too low");
                },
            "memlock limit"),
        Arguments.of(
            (Runnable)
                () -> {
                  throw new OutOfMemoryError("Cannot reserve 9 bytes of direct buffer memory");
                },
            "-XX:MaxDirectMemorySize"));
  }

  @ParameterizedTest
  @MethodSource("shortages")
  void aRankThatCannotMakeALinkFailsWithTheCauseAndItsPeersGoOn(Runnable thrower, String cause)
      throws Exception {
    FaultyRails rails = new FaultyRails(1);
    rails.refuseLinks(0, thrower);
    Clusters.runScoped(
        ScopedValue.where(RailSurvey.TRANSPORTS, List.of(rails)),
        3,
        "transports = tcp",
        world -> {
          Throwable thrown = catchThrowable(world.barrier()::join);
          if (world.rank() == 0) {
            assertThat(thrown)
                .isExactlyInstanceOf(RoundhouseException.class)
                .hasMessageContainingAll("rank 0 cannot make a link", cause);
          } else {
            assertThat(thrown)
                .isInstanceOfSatisfying(
                    RankFailedException.class, failed -> assertThat(failed.rank()).isZero());
            assertThat(world.shrink().join().allreduce(1, Reduction.SUM).join()).isEqualTo(2);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {4096, 1 << 20})
  void aBufferWhoseReadThrowsAnErrorFailsItsSendAlone(int bytes, @TempDir Path folder) {
    Clusters.of(2)
        .run(
            world -> {
              if (world.rank() == 0) {
                try (FileChannel file =
                    FileChannel.open(
                        folder.resolve("data"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE)) {
                  Buffer gone = Buffer.of(file.map(FileChannel.MapMode.READ_WRITE, 0, bytes));
                  file.truncate(0);
                  for (int destination : new int[] {1, 0}) {
                    Request<Status> own = world.receive(Buffer.of(new byte[bytes]), 0, 0);
                    assertThatThrownBy(world.send(gone, destination, 0)::join)
                        .hasCauseInstanceOf(InternalError.class);
                    own.cancel();
                  }
                }
              } else {
                var _ = world.receive(Buffer.of(new byte[bytes]), 0, 0);
              }
              assertThat(world.allreduce(1, Reduction.SUM).join()).isEqualTo(2);
            });
  }

  @Test
  void scratchMemoryIsReusedAndFreedWithoutACollection() {
    BufferPoolMXBean direct =
        ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .filter(pool -> pool.getName().equals("direct"))
            .findAny()
            .orElseThrow();
    Clusters.of(2, "transports = shm")
        .run(
            world -> {
              List<Buffer> data =
                  Stream.generate(() -> Buffer.of(new double[1 << 15])).limit(40).toList();
              world.barrier().join();
              long before = direct.getMemoryUsed();
              for (int step = 0; step < 5; step++) {
                Request.all(data.stream().map(it -> world.alltoall(it, it)).toList()).join();
                assertThat(direct.getMemoryUsed() - before)
                    .as("memory that waits for the collector")
                    .isLessThan(1 << 20);
              }
            });
  }

  @Test
  void aShortageOnASpareRailIsNotBlamedForASilentPeer() throws Exception {
    FaultyRails rails = new FaultyRails(2);
    rails.refuseLinksFromRail(1);
    rails.refuseLinks(
        0,
        () -> {
          throw new TransportException("the memlock limit is too low");
        });
    Split split = new Split(rails);
    CyclicBarrier met = new CyclicBarrier(2);
    Clusters.runScoped(
        split.hooks(rails),
        2,
        "transports = tcp, timeouts.unreachable = 2s",
        world -> {
          world.barrier().join();
          met.await();
          split.between(Set.of(0), false);
          assertThatThrownBy(world.probe(1 - world.rank(), 0)::join)
              .isInstanceOf(RankFailedException.class);
        });
  }
}
