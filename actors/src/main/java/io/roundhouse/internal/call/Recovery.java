package io.roundhouse.internal.call;

import io.roundhouse.Request;
import io.roundhouse.internal.membership.Agreements;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.request.Requests;
import java.util.BitSet;
import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The calls with which a communicator's survivors get back in step. */
public final class Recovery {
  private final Members members;
  private @Nullable Request<?> latest;
  private long started;

  public Recovery(Members members) {
    this.members = members;
  }

  public void revoke() {
    members.requireOpen();
    members.job.revoke(members.context, "rank " + members.rank() + " has revoked the communicator");
  }

  public Set<Integer> failedRanks() {
    BitSet failed = members.job.requests.failedRanks.get();
    return Collections.unmodifiableSet(
        new TreeSet<>(members.group().membersAmong(failed).boxed().toList()));
  }

  public Request<Integer> nextFailure(Set<Integer> known) {
    members.requireOpen();
    Set<Integer> old = Set.copyOf(Objects.requireNonNull(known, "known"));
    Requests home = members.job.requests;
    Group group = members.group();
    return home.failedRanks.next(
        home,
        "nextFailure() on " + group.name(),
        failed -> group.membersAmong(failed).filter(member -> !old.contains(member)).findFirst());
  }

  public synchronized Request<Integer> agree(int flag) {
    return start("agree()", flag, next("agree()"), Agreements.Verdict::flag);
  }

  public synchronized <T> Request<T> shrink(Function<Members, T> kind) {
    Promise<T> done = next("shrink()");
    // No collective call has such a number.
    Context context = members.expect(~started, 0, done);
    return start(
        "shrink()",
        ~0,
        done,
        verdict ->
            kind.apply(
                members.derive(
                    "shrink",
                    context,
                    IntStream.range(0, members.size())
                        .filter(rank -> !verdict.absent().get(rank))
                        .toArray())));
  }

  private <T> Promise<T> next(String name) {
    members.requireOpen();
    if (latest != null && !latest.isDone()) {
      throw new IllegalStateException(
          "An agree() or shrink() on "
              + members.name()
              + " is still running: wait for its request first");
    }
    return new Promise<>(members.job.requests) {
      @Override
      public String toString() {
        return name + " on " + members.name();
      }
    };
  }

  private <T> Request<T> start(
      String name, int flag, Promise<T> done, Function<Agreements.Verdict, T> result) {
    latest = done;
    members.job.agree(
        new Agreements.Motion(
            members.group(),
            started++,
            flag,
            name,
            verdict -> done.succeed(result.apply(verdict)),
            done::fail));
    return done;
  }
}
