package io.roundhouse.internal.call;

import io.roundhouse.Request;
import io.roundhouse.internal.membership.Agreements;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.request.Requests;
import io.roundhouse.internal.request.TimeLimit;
import io.roundhouse.internal.wire.Fault;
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
    onProgramKnowsFailures();
    members.job.revoke(members.context, "rank " + members.rank() + " has revoked the communicator");
  }

  public Set<Integer> failedRanks() {
    BitSet failed = members.job.requests.failedRanks.get();
    members.job.requests.unseen.onLearntOf(failed);
    return Collections.unmodifiableSet(
        new TreeSet<>(members.group().membersAmong(failed).boxed().toList()));
  }

  public Request<Integer> nextFailure(Set<Integer> known) {
    members.requireOpen();
    Set<Integer> old = Set.copyOf(Objects.requireNonNull(known, "known must not be null"));
    Requests home = members.job.requests;
    Group group = members.group();
    Promise<Integer> next =
        home.failedRanks.next(
            home,
            "nextFailure() on " + group.name(),
            failed ->
                group.membersAmong(failed).filter(member -> !old.contains(member)).findFirst());
    next.whenEnded(
        () -> {
          if (!next.hasFailed()) {
            home.unseen.onLearntOf(group.worldRank(next.join()));
          }
        });
    return next;
  }

  public synchronized Request<Integer> agree(int flag) {
    return this.<Integer>next("agree()").start(flag, Agreements.Verdict::flag);
  }

  public synchronized <T> Request<T> shrink(Function<Members, T> kind) {
    Agreement<T> done = next("shrink()");
    done.whenEnded(this::onProgramKnowsFailures);
    // No collective call has such a number.
    Context context = members.expect(~started, 0, done);
    return done.start(
        ~0,
        verdict ->
            kind.apply(
                members.derive(
                    "shrink",
                    context,
                    IntStream.range(0, members.size())
                        .filter(rank -> !verdict.absent().get(rank))
                        .toArray())));
  }

  private void onProgramKnowsFailures() {
    members.job.requests.unseen.onLearntOf(members.job.requests.failedRanks.get());
  }

  private <T> Agreement<T> next(String name) {
    members.requireOpen();
    if (latest != null && !latest.isDone()) {
      throw new IllegalStateException(
          "An agree() or shrink() on "
              + members.name()
              + " is still running: wait for its request first");
    }
    return new Agreement<>(name);
  }

  private final class Agreement<T> extends Promise<T> {
    private final String name;
    private volatile Agreements.@Nullable Motion motion;

    Agreement(String name) {
      super(members.job.requests);
      this.name = name;
    }

    Request<T> start(int flag, Function<Agreements.Verdict, T> result) {
      latest = this;
      Agreements.Motion own =
          new Agreements.Motion(
              members.group(),
              started++,
              flag,
              name,
              this::hasOwnLimit,
              verdict -> succeed(result.apply(verdict)),
              this::fail);
      motion = own;
      members.job.agree(own);
      return this;
    }

    @Override
    protected void expire(TimeLimit limit) {
      members.job.expire(Objects.requireNonNull(motion), limit);
    }

    @Override
    protected String reasonOf(Fault fault) {
      return members.group().reasonOf(fault);
    }

    @Override
    public String toString() {
      return name + " on " + members.name();
    }
  }
}
