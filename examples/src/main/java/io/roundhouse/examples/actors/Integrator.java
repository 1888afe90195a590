package io.roundhouse.examples.actors;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.akka.CommunicatorActor;
import io.roundhouse.akka.Reply;
import java.util.concurrent.CompletableFuture;

/**
 * Integrates 4 / (1 + x²) from 0 to 1, with twice the strips each round, until the sum settles. All
 * ranks get the same sums, so they stop in the same round.
 */
final class Integrator extends AbstractBehavior<Reply<Double>> {
  private static final double TOLERANCE = 1e-11;

  record Estimate(double value, int strips) {}

  private final ActorRef<CommunicatorActor.Command> world;
  private final int rank;
  private final int ranks;
  private final CompletableFuture<Estimate> result;
  private int strips = 1;
  private double previous;

  static Behavior<Reply<Double>> create(Communicator world, CompletableFuture<Estimate> result) {
    return Behaviors.setup(context -> new Integrator(context, world, result).refine());
  }

  private Integrator(
      ActorContext<Reply<Double>> context,
      Communicator communicator,
      CompletableFuture<Estimate> result) {
    super(context);
    world = context.spawn(CommunicatorActor.create(communicator), "world");
    rank = communicator.rank();
    ranks = communicator.size();
    this.result = result;
  }

  @Override
  public Receive<Reply<Double>> createReceive() {
    return newReceiveBuilder().onAnyMessage(this::onSum).build();
  }

  private Behavior<Reply<Double>> onSum(Reply<Double> reply) {
    switch (reply) {
      case Reply.Completed<Double>(Double sum) when Math.abs(sum - previous) > TOLERANCE -> {
        previous = sum;
        return refine();
      }
      case Reply.Completed<Double>(Double sum) -> result.complete(new Estimate(sum, strips));
      case Reply.Failed<Double>(Throwable cause) -> result.completeExceptionally(cause);
    }
    return Behaviors.stopped();
  }

  private Behavior<Reply<Double>> refine() {
    strips *= 2;
    double share = ownStrips();
    world.tell(
        new CommunicatorActor.Start<Double>(
            all -> all.allreduce(share, Reduction.SUM), getContext().getSelf()));
    return this;
  }

  private double ownStrips() {
    double heights = 0;
    for (int strip = rank; strip < strips; strip += ranks) {
      double x = (strip + 0.5) / strips;
      heights += 4 / (1 + x * x);
    }
    return heights / strips;
  }
}
