package io.roundhouse;

import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.memory.Extent;
import io.roundhouse.internal.schedules.Digest;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Inbound;
import io.roundhouse.internal.transfer.Outbound;
import io.roundhouse.internal.transfer.Sink;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Makes a communicator without the ranks that are not in it. Nothing may be sent to a member on it
 * before that member expects it. So each first tells the leader in the lobby, a context that every
 * rank always has, and then waits for the leader's word on the new communicator.
 */
final class Assembly {
  private static final int LEADER = 0;

  private final Job job;
  private final Members made;
  private final Promise<Communicator> result;

  Assembly(Members parent, int[] ranks, int tag) {
    parent.requireOpen();
    Arrays.stream(ranks).forEach(rank -> parent.requireRank("member", rank));
    if (Arrays.stream(ranks).distinct().count() < ranks.length
        || Arrays.stream(ranks).noneMatch(rank -> rank == parent.rank())) {
      throw new IllegalArgumentException(
          "The members must differ and include the caller, rank %d, but they are %s"
              .formatted(parent.rank(), Arrays.toString(ranks)));
    }
    job = parent.job();
    result = Promise.ofOthers(job.loop());
    long arguments =
        Digest.of(
            LongStream.concat(LongStream.of(tag), Arrays.stream(ranks).asLongStream()).toArray());
    // No collective has a negative number.
    long call = Digest.of(arguments, parent.countAssembly(arguments)) | Long.MIN_VALUE;
    made = parent.derive("among", parent.expect(call, 0, result), ranks);
  }

  Request<Communicator> start() {
    Group group = made.group();
    Group lobby = group.under(Group.LOBBY);
    long key = group.context() & Long.MAX_VALUE;
    if (group.rank() == LEADER) {
      after(
          withOthers(member -> receive(lobby, member, key)),
          () -> withOthers(member -> send(group, member, 0)).whenEnded(this::succeed));
    } else {
      var _ = send(lobby, LEADER, key);
      after(receive(group, LEADER, 0), this::succeed);
    }
    return result;
  }

  private void succeed() {
    result.succeed(new Communicator(made, null));
  }

  private void after(Promise<?> step, Runnable next) {
    step.whenEnded(
        () -> {
          Throwable failure = step.failure();
          if (failure == null) {
            next.run();
          } else {
            result.fail(failure);
          }
        });
  }

  private Promise<Void> withOthers(IntFunction<Request<?>> transfer) {
    return (Promise<Void>)
        Stages.all(IntStream.range(LEADER + 1, made.size()).mapToObj(transfer).toList());
  }

  private Promise<Void> send(Group on, int member, long tag) {
    Promise<Void> sent = new Promise<>(job.loop());
    job.send(new Outbound(on, member, tag, Extent.NONE, null, Round.Delivery.MESSAGES, sent));
    return sent;
  }

  private Promise<Status> receive(Group on, int member, long tag) {
    Promise<Status> received = new Promise<>(job.loop());
    job.receive(new Inbound(on, member, tag, new Sink(Extent.NONE), null, received));
    return received;
  }
}
