package io.roundhouse.internal.loop;

import akka.actor.typed.Behavior;
import akka.actor.typed.ChildFailed;
import akka.actor.typed.ExtensibleBehavior;
import akka.actor.typed.PostStop;
import akka.actor.typed.Signal;
import akka.actor.typed.Terminated;
import akka.actor.typed.TypedActorContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * An actor with mutable state. After a fault that state cannot be trusted, and a restart would lose
 * its requests. So the fault is reported, which must allocate nothing, and fails the rank.
 */
public abstract class LoopActor<T> extends ExtensibleBehavior<T> implements Handler<T> {
  private final Consumer<Throwable> faults;
  private final List<LoopRef<?>> addresses = new ArrayList<>(1);

  protected LoopActor(Consumer<Throwable> faults) {
    this.faults = faults;
  }

  /** A watched child has stopped, in order or not. */
  protected void onChildStopped() {}

  protected void onStop() {}

  @Override
  public final Behavior<T> receive(TypedActorContext<T> context, T message) {
    try {
      onMessage(message);
    } catch (RuntimeException | Error e) {
      faults.accept(e);
    }
    return this;
  }

  @Override
  public final Behavior<T> receiveSignal(TypedActorContext<T> context, Signal signal) {
    if (signal instanceof ChildFailed failed) {
      faults.accept(failed.getCause());
    }
    if (signal instanceof Terminated) {
      onChildStopped();
    } else if (signal instanceof PostStop) {
      addresses.forEach(LoopRef::unbind);
      onStop();
    }
    return this;
  }

  /** Has the address's messages go to the handler until this actor stops. Call it on its loop. */
  public final <M> void listen(LoopRef<M> address, Handler<M> handler) {
    addresses.add(address);
    address.bind(handler);
  }
}
