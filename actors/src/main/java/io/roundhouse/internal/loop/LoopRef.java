package io.roundhouse.internal.loop;

import akka.actor.ActorPath;
import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.internal.ActorRefImpl;
import akka.actor.typed.internal.SystemMessage;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The address of an actor on an event loop, and the one class that knows Akka's internals. A loop's
 * actors never run at once, so they need no mailbox each, with its envelopes and atomic operations:
 * their messages wait in the loop's one queue.
 *
 * <p>An address may be made and told before its actor starts. An actor may have one for each kind
 * of message, as with Akka's message adapters, so that the compilers see each handler alone.
 */
@SuppressWarnings("serial") // Addresses never leave their process.
public final class LoopRef<T> implements ActorRefImpl<T> {
  private static final Handler<?> DEAF = _ -> {};

  private final EventLoop loop;
  private final CompletableFuture<Void> started = new CompletableFuture<>();
  private volatile @Nullable ActorRef<?> spawned;

  // These belong to the loop's owner.
  private final List<T> beforeStart = new ArrayList<>(0);
  private Handler<T> handler = beforeStart::add;

  public LoopRef(EventLoop loop) {
    this.loop = loop;
  }

  /** Starts a watched child at this address, and returns the ref by which its parent stops it. */
  public ActorRef<T> spawn(
      ActorContext<?> parent, String name, Function<ActorContext<T>, LoopActor<T>> factory) {
    Behavior<T> behavior =
        Behaviors.setup(
            context -> {
              LoopActor<T> made = factory.apply(context);
              made.listen(this, made);
              return made;
            });
    ActorRef<T> child = parent.spawn(behavior, name, ActorSystems.onLoop(loop.index()));
    parent.watch(child);
    spawned = child;
    return child;
  }

  /** Completes once an actor listens here. */
  public CompletableFuture<Void> started() {
    return started;
  }

  @Override
  public void tell(T message) {
    loop.send(this, message);
  }

  /** For an actor on the same loop. */
  public void pass(T message) {
    loop.pass(this, message);
  }

  @SuppressWarnings("unchecked") // Only a T is queued for this address.
  void deliver(Object message) {
    try {
      handler.onMessage((T) message);
    } catch (RuntimeException | Error e) {
      loop.fail(e);
    }
  }

  void bind(Handler<T> target) {
    handler = target;
    beforeStart.forEach(this::deliver);
    beforeStart.clear();
    started.complete(null);
  }

  @SuppressWarnings("unchecked") // It takes anything.
  void unbind() {
    handler = (Handler<T>) DEAF;
  }

  @Override
  public ActorPath path() {
    return Objects.requireNonNull(spawned, "this address has no actor of its own").path();
  }

  @Override
  public void sendSystem(SystemMessage signal) {
    ((ActorRefImpl<?>) Objects.requireNonNull(spawned)).sendSystem(signal);
  }

  @Override
  public boolean isLocal() {
    return true;
  }
}
