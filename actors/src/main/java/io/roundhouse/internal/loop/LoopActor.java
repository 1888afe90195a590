package io.roundhouse.internal.loop;

import akka.actor.typed.Behavior;
import akka.actor.typed.ExtensibleBehavior;
import akka.actor.typed.PostStop;
import akka.actor.typed.Signal;
import akka.actor.typed.TypedActorContext;
import java.util.function.Consumer;

/**
 * An actor with mutable state and one switch over its messages. A restart would lose the requests
 * that it holds, so it reports a fault and goes on, and the rank then fails them with that cause.
 */
public abstract class LoopActor<T> extends ExtensibleBehavior<T> {
  private final Consumer<Throwable> faults;

  protected LoopActor(Consumer<Throwable> faults) {
    this.faults = faults;
  }

  protected abstract void onMessage(T message);

  /** For a request that only this message knew of, which the rank could therefore not fail. */
  protected void onFault(T message, Throwable cause) {}

  protected void onStop() {}

  @Override
  public final Behavior<T> receive(TypedActorContext<T> context, T message) {
    try {
      onMessage(message);
    } catch (RuntimeException | Error e) {
      faults.accept(e);
      onFault(message, e);
    }
    return this;
  }

  @Override
  public final Behavior<T> receiveSignal(TypedActorContext<T> context, Signal signal) {
    if (signal instanceof PostStop) {
      onStop();
    }
    return this;
  }
}
