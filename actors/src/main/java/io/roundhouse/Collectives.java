package io.roundhouse;

import io.roundhouse.internal.collective.Run;
import io.roundhouse.internal.matching.Outcome;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Signature;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks a communicator's collective calls, plans them, and numbers them in call order. */
final class Collectives {
  private static final int MOST_CACHED_SCHEDULES = 256;

  private final Membership members;
  private final Map<Shape, Schedule> schedules = new ConcurrentHashMap<>();
  private final AtomicLong calls = new AtomicLong();

  Collectives(Membership members) {
    this.members = members;
  }

  Run.Plan barrier() {
    return plan(Shape.barrier(), Buffer.empty(), Buffer.empty(), null);
  }

  Run.Plan broadcast(Buffer data, int root) {
    members.requireRank("root", root);
    if (root != members.group().rank()) {
      Buffers.requireWritable(data);
    }
    return plan(Shape.broadcast(root, data.count(), data.type().bytes()), data, data, null);
  }

  Run.Plan allreduce(Buffer send, Buffer receive, Reduction op) {
    boolean inPlace = Buffers.isInPlace(send, receive);
    Combiner combiner = op.combiner(send.type());
    if (send.count() % op.groupSize() != 0) {
      throw new IllegalArgumentException(
          "%s combines groups of %d elements, and %d is not a multiple of that"
              .formatted(op, op.groupSize(), send.count()));
    }
    long units = send.count() / op.groupSize();
    Shape shape = Shape.allreduce(units, combiner.unitBytes(), inPlace, combiner.commutative());
    return plan(shape, send, receive, op);
  }

  Request<Void> start(Run.Plan plan) {
    Promise<Void> done = new Promise<>(members.job().loop());
    start(plan, done);
    return done;
  }

  /** Starts a plan whose request yields a value, read once the plan has finished. */
  <T> Request<T> start(Run.Plan plan, Supplier<T> result) {
    Promise<T> done = new Promise<>(members.job().loop());
    start(plan, new Yielding<>(done, result));
    return done;
  }

  private void start(Run.Plan plan, Outcome<Void> outcome) {
    members.job().submit(new Run(members.group(), calls.getAndIncrement(), plan, outcome));
  }

  private Run.Plan plan(Shape shape, Buffer input, Buffer output, @Nullable Reduction op) {
    ElementType type = output.type();
    int reduction = op == null ? CollectiveCall.NO_REDUCTION : op.code();
    Signature signature =
        Signature.of(
            shape.operation().ordinal(), type.ordinal(), reduction, shape.root(), output.count());
    return new Run.Plan(
        new CollectiveCall(members.group().rank(), signature),
        schedule(shape),
        input.span(),
        output.span(),
        type,
        shape.unitBytes(),
        op == null ? null : op.combiner(type));
  }

  private Schedule schedule(Shape shape) {
    Schedule schedule = schedules.get(shape);
    if (schedule == null) {
      schedule = members.planner().plan(shape, members.group().rank(), members.placement());
      if (schedules.size() >= MOST_CACHED_SCHEDULES) {
        schedules.clear();
      }
      schedules.put(shape, schedule);
    }
    return schedule;
  }

  private record Yielding<T>(Promise<T> promise, Supplier<T> result) implements Outcome<Void> {
    @Override
    public void succeed(@Nullable Void nothing) {
      promise.succeed(result.get());
    }

    @Override
    public void fail(Fault fault, String operation) {
      promise.fail(fault, operation);
    }
  }
}
