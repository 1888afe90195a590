package io.roundhouse;

import io.roundhouse.internal.membership.Agreements.Motion;
import io.roundhouse.internal.membership.Agreements.Verdict;
import io.roundhouse.internal.transfer.Outcome;
import io.roundhouse.internal.wire.Fault;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The calls with which a communicator's survivors get back in step. */
final class Recovery {
  private final Members members;
  private @Nullable Request<?> latest;
  private long started;

  Recovery(Members members) {
    this.members = members;
  }

  void revoke() {
    members.requireOpen();
    Fault fault =
        Fault.of(Fault.Kind.REVOKED, "rank " + members.rank() + " has revoked the communicator");
    members.job().revoke(members.group(), fault);
  }

  synchronized Request<Integer> agree(int flag) {
    return start("agree()", flag, Verdict::flag);
  }

  synchronized Request<Communicator> shrink() {
    // No collective call has a negative number.
    long call = ~started;
    return start(
        "shrink()",
        ~0,
        verdict -> {
          int[] survivors =
              IntStream.range(0, members.size())
                  .filter(rank -> !verdict.absent().get(rank))
                  .toArray();
          return new Communicator(members.derive("shrink", call, 0, survivors), null);
        });
  }

  private <T> Request<T> start(String name, int flag, Function<Verdict, T> result) {
    members.requireOpen();
    if (latest != null && !latest.isDone()) {
      throw new IllegalStateException(
          "An agree() or shrink() on "
              + members.group().name()
              + " is still running: wait for its request first");
    }
    Promise<T> done = new Promise<>(members.job().loop());
    latest = done;
    Outcome<Verdict> outcome =
        new Yielding<>(done, verdict -> result.apply(Objects.requireNonNull(verdict)));
    Motion motion = new Motion(members.group(), started++, flag, name, outcome);
    members.job().agree(motion);
    return done;
  }
}
