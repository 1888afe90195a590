package io.roundhouse;

import io.roundhouse.internal.membership.Agreements.Motion;
import io.roundhouse.internal.membership.Agreements.Verdict;
import io.roundhouse.internal.messaging.FailureWatch;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.transfer.Outcome;
import io.roundhouse.internal.wire.Fault;
import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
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

  Set<Integer> failedRanks() {
    return Collections.unmodifiableSet(
        new TreeSet<>(members.group().membersAmong(members.job().failedRanks()).boxed().toList()));
  }

  Request<Integer> nextFailure(Set<Integer> known) {
    members.requireOpen();
    Promise<Integer> failed = new Promise<>(members.job().loop());
    var watcher =
        new FailureWatch.Watcher(
            members.group(), Set.copyOf(Objects.requireNonNull(known, "known")), failed);
    failed.onCancel(fault -> members.job().tell(new MessagingActor.CancelWatch(watcher, fault)));
    members.job().submit(new MessagingActor.AwaitFailure(watcher));
    return failed;
  }

  synchronized Request<Integer> agree(int flag) {
    return start("agree()", flag, next(), Verdict::flag);
  }

  synchronized Request<Communicator> shrink() {
    Promise<Communicator> done = next();
    // No collective call has a negative number.
    long context = members.expect(~started, 0, done);
    return start(
        "shrink()",
        ~0,
        done,
        verdict -> {
          int[] survivors =
              IntStream.range(0, members.size())
                  .filter(rank -> !verdict.absent().get(rank))
                  .toArray();
          return new Communicator(members.derive("shrink", context, survivors), null);
        });
  }

  private <T> Promise<T> next() {
    members.requireOpen();
    if (latest != null && !latest.isDone()) {
      throw new IllegalStateException(
          "An agree() or shrink() on "
              + members.group().name()
              + " is still running: wait for its request first");
    }
    return new Promise<>(members.job().loop());
  }

  private <T> Request<T> start(
      String name, int flag, Promise<T> done, Function<Verdict, T> result) {
    latest = done;
    Outcome<Verdict> outcome =
        new Yielding<>(done, verdict -> result.apply(Objects.requireNonNull(verdict)));
    Motion motion = new Motion(members.group(), started++, flag, name, outcome);
    members.job().agree(motion);
    return done;
  }
}
