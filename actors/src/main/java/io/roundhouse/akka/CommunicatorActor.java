package io.roundhouse.akka;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.Behaviors;
import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Incubating;
import io.roundhouse.Reduction;
import io.roundhouse.Request;
import io.roundhouse.Status;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Communicator} as an actor in the application's own system.
 *
 * {@snippet :
 * ActorRef<CommunicatorActor.Command> world =
 *     context.spawn(CommunicatorActor.create(job.world()), "world");
 * world.tell(new CommunicatorActor.Allreduce(Buffer.of(gradient), Reduction.SUM, replyTo));
 * }
 *
 * <p>It starts operations in the order in which their commands arrive, and waits for none. So
 * collectives that one actor sends to it keep their order; replies come in any. Each command gets
 * one {@link Reply}, also if this actor stops after it has started the operation. Until then the
 * command's buffers are the library's.
 */
@Incubating
public final class CommunicatorActor {
  /** An operation to start. Commands hold local memory, so they cannot go to a remote actor. */
  public sealed interface Command {}

  /**
   * Starts a {@link Communicator#send}.
   *
   * @param data what to send
   * @param destination the receiver's rank
   * @param tag 0 or more
   * @param replyTo is told when the data has been copied out
   */
  public record Send(Buffer data, int destination, int tag, ActorRef<Reply<Void>> replyTo)
      implements Command {}

  /**
   * Starts a {@link Communicator#receive}.
   *
   * @param into where the message goes
   * @param source a rank, or {@link Communicator#ANY_SOURCE}
   * @param tag a tag, or {@link Communicator#ANY_TAG}
   * @param replyTo is told what came
   */
  public record Receive(Buffer into, int source, int tag, ActorRef<Reply<Status>> replyTo)
      implements Command {}

  /**
   * Starts a {@link Communicator#barrier}.
   *
   * @param replyTo is told once every rank has entered it
   */
  public record Barrier(ActorRef<Reply<Void>> replyTo) implements Command {}

  /**
   * Starts a {@link Communicator#broadcast}.
   *
   * @param data read on the root, and written on the other ranks
   * @param root the rank that has the data
   * @param replyTo is told when this rank's part has ended
   */
  public record Broadcast(Buffer data, int root, ActorRef<Reply<Void>> replyTo)
      implements Command {}

  /**
   * Starts a {@link Communicator#allreduce(Buffer, Reduction)}.
   *
   * @param data this rank's operand, which the result replaces
   * @param op how to combine the ranks' elements
   * @param replyTo is told when the result is there
   */
  public record Allreduce(Buffer data, Reduction op, ActorRef<Reply<Void>> replyTo)
      implements Command {}

  /**
   * Starts any other operation, such as {@code world -> world.alltoall(out, in)}.
   *
   * @param operation runs in this actor, so it must neither block nor touch its sender's state
   * @param replyTo is told how the request ended
   * @param <T> the result's type
   */
  public record Start<T extends @Nullable Object>(
      Function<Communicator, Request<T>> operation, ActorRef<Reply<T>> replyTo)
      implements Command {}

  private final Communicator communicator;

  private CommunicatorActor(Communicator communicator) {
    this.communicator = communicator;
  }

  /**
   * Returns the actor's behaviour. Stopping the actor does not close the communicator.
   *
   * @param communicator on which nobody else starts collectives meanwhile
   */
  public static Behavior<Command> create(Communicator communicator) {
    return Behaviors.receiveMessage(new CommunicatorActor(communicator)::onCommand);
  }

  private Behavior<Command> onCommand(Command command) {
    switch (command) {
      case Send(var data, int destination, int tag, var replyTo) ->
          start(() -> communicator.send(data, destination, tag), replyTo);
      case Receive(var into, int source, int tag, var replyTo) ->
          start(() -> communicator.receive(into, source, tag), replyTo);
      case Barrier(var replyTo) -> start(communicator::barrier, replyTo);
      case Broadcast(var data, int root, var replyTo) ->
          start(() -> communicator.broadcast(data, root), replyTo);
      case Allreduce(var data, var op, var replyTo) ->
          start(() -> communicator.allreduce(data, op), replyTo);
      case Start<?> other -> onStart(other);
    }
    return Behaviors.same();
  }

  private <T extends @Nullable Object> void onStart(Start<T> command) {
    start(() -> command.operation().apply(communicator), command.replyTo());
  }

  private static <T extends @Nullable Object> void start(
      Supplier<Request<T>> operation, ActorRef<Reply<T>> replyTo) {
    try {
      var unused =
          operation
              .get()
              .whenComplete(
                  (value, failure) ->
                      replyTo.tell(
                          failure == null
                              ? new Reply.Completed<T>(value)
                              : new Reply.Failed<T>(unwrap(failure))));
    } catch (RuntimeException refusal) {
      replyTo.tell(new Reply.Failed<T>(refusal));
    }
  }

  private static Throwable unwrap(Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
    return cause == null ? failure : cause;
  }
}
