package io.roundhouse.internal.collective;

import akka.actor.typed.ActorRef;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds an idle actor for a collective. One spare is within every thread's reach, so back-to-back
 * collectives go straight to their actor; the rank's actor keeps the others.
 */
public final class CollectivePool {
  private final AtomicReference<@Nullable ActorRef<CollectiveActor.Command>> spare =
      new AtomicReference<>();
  private final AtomicInteger pending = new AtomicInteger();
  private final Consumer<Run> startElsewhere;
  private final Consumer<ActorRef<CollectiveActor.Command>> keepElsewhere;

  public CollectivePool(
      Consumer<Run> startElsewhere, Consumer<ActorRef<CollectiveActor.Command>> keepElsewhere) {
    this.startElsewhere = startElsewhere;
    this.keepElsewhere = keepElsewhere;
  }

  public void start(Run run) {
    pending.incrementAndGet();
    ActorRef<CollectiveActor.Command> actor = spare.getAndSet(null);
    if (actor == null) {
      startElsewhere.accept(run);
    } else {
      actor.tell(new CollectiveActor.Start(run));
    }
  }

  public int pending() {
    return pending.get();
  }

  void onFinished(ActorRef<CollectiveActor.Command> actor) {
    pending.decrementAndGet();
    if (!spare.compareAndSet(null, actor)) {
      keepElsewhere.accept(actor);
    }
  }
}
