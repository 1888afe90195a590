package io.roundhouse;

import static io.roundhouse.Clusters.pattern;
import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.Case.Spec;
import io.roundhouse.internal.job.Startup;
import io.roundhouse.internal.schedules.Operation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random collectives, plans and messages, all in flight at once on several communicators. */
class MixedTrafficTest {
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 6})
  void everythingInFlightEndsRight(long seed) {
    String settings = seed % 2 == 0 ? Clusters.TINY : "";
    String lending = "\nprogress.lend-threads = " + (seed % 3 != 0);
    Clusters.of(2 + (int) (seed % 5), settings + lending).run(world -> mix(world, seed, 150));
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 31, 32})
  void sequenceNumbersMayCrossAPowerOfTwo(int bits) throws Exception {
    Clusters.runScoped(
        ScopedValue.where(Startup.FIRST_SEQUENCE, (1L << bits) - 5),
        3,
        "",
        world -> mix(world, bits, 80));
  }

  /** All ranks draw the same operations, and each waits for them in an order of its own. */
  static void mix(Communicator world, long seed, int operations) {
    List<Communicator> communicators =
        List.of(
            Case.withGraph(world),
            Case.withGraph(world).duplicate().join(),
            Case.withGraph(world.split(world.rank() % 2, -world.rank()).join()));
    Random shared = new Random(seed);
    List<Runnable> lateStarts = new ArrayList<>();
    List<Runnable> checks = new ArrayList<>();
    for (int tag = 0; tag < operations; tag++) {
      Communicator on = communicators.get(shared.nextInt(communicators.size()));
      Spec spec =
          new Spec(
              Operation.values()[shared.nextInt(Operation.values().length)],
              shared.nextInt(1 << shared.nextInt(13)),
              shared.nextInt(1000) % on.size(),
              shared.nextBoolean(),
              shared.nextBoolean());
      switch (shared.nextInt(4)) {
        case 0 -> lateStarts.add(sendRound(on, spec, tag, checks));
        case 1 -> {
          Case<CollectivePlan> planned = new Case<>(on, on.persistent(), spec);
          lateStarts.add(() -> checks.add(checking(planned.handle.start(), planned)));
        }
        default -> {
          Case<Request<Void>> started = new Case<>(on, on, spec);
          checks.add(checking(started.handle, started));
        }
      }
    }
    Random own = new Random(seed + 31L * world.rank());
    Collections.shuffle(lateStarts, own);
    lateStarts.forEach(Runnable::run);
    Collections.shuffle(checks, own);
    checks.forEach(Runnable::run);
    assertThat(checks).hasSize(operations);
  }

  /** Sends to a rank some steps on, and returns the posting of the matching receive. */
  private static Runnable sendRound(Communicator on, Spec spec, int tag, List<Runnable> checks) {
    int from = (on.rank() + on.size() - spec.root()) % on.size();
    Buffer data = Mirror.source(on, pattern(spec.count(), on.rank() + tag));
    Request<Void> sent = on.send(data, (on.rank() + spec.root()) % on.size(), tag);
    return () -> {
      int[] into = new int[spec.count()];
      Request<Status> received =
          on.receive(Buffer.of(into), spec.inPlace() ? Communicator.ANY_SOURCE : from, tag);
      checks.add(
          () -> {
            assertThat(received.join().source()).isEqualTo(from);
            assertThat(into).isEqualTo(pattern(spec.count(), from + tag));
            sent.join();
          });
    };
  }

  private static Runnable checking(Request<Void> request, Case<?> call) {
    return () -> {
      request.join();
      call.check();
    };
  }
}
