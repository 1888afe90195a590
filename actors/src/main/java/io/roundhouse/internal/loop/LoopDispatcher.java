package io.roundhouse.internal.loop;

import akka.actor.ActorCell;
import akka.actor.AutoReceivedMessage;
import akka.actor.setup.Setup;
import akka.dispatch.Dispatcher;
import akka.dispatch.DispatcherPrerequisites;
import akka.dispatch.Envelope;
import akka.dispatch.Mailbox;
import akka.dispatch.MessageDispatcher;
import akka.dispatch.MessageDispatcherConfigurator;
import com.typesafe.config.Config;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.TimeUnit;
import scala.concurrent.duration.Duration;

/**
 * Runs actors on an event loop. They never run at once, so they need no mailbox each, with its
 * atomic operations and its node for every message: all their messages wait in the loop's queue.
 * Mailboxes still carry Akka's own traffic, such as starts and stops.
 */
public final class LoopDispatcher extends Dispatcher {
  /** Hands a rank's loops to its actor system. A dispatcher picks one by its {@code loop} key. */
  static final class Loops extends Setup {
    private final List<EventLoop> loops;

    Loops(List<EventLoop> loops) {
      this.loops = loops;
    }
  }

  /** Akka creates it by reflection. */
  public static final class Configurator extends MessageDispatcherConfigurator {
    private final LoopDispatcher dispatcher;

    public Configurator(Config config, DispatcherPrerequisites prerequisites) {
      super(config, prerequisites);
      Loops setup = prerequisites.settings().setup().get(Loops.class).orElseThrow();
      dispatcher =
          new LoopDispatcher(this, config.getString("id"), setup.loops.get(config.getInt("loop")));
    }

    @Override
    public MessageDispatcher dispatcher() {
      return dispatcher;
    }
  }

  private final EventLoop loop;

  private LoopDispatcher(Configurator configurator, String id, EventLoop loop) {
    // A mailbox is emptied in one go, so that no later message overtakes what it holds.
    super(
        configurator,
        id,
        Integer.MAX_VALUE,
        Duration.Zero(),
        (_, _) -> () -> new Service(loop),
        Duration.create(1, TimeUnit.SECONDS));
    this.loop = loop;
  }

  /** The envelope goes no further, so the compiler need not allocate it. */
  @Override
  @SuppressWarnings("ReferenceEquality") // Typed messages have no sender, which is this one.
  public void dispatch(ActorCell actor, Envelope envelope) {
    Object message = envelope.message();
    if (message instanceof AutoReceivedMessage
        || envelope.sender() != actor.system().deadLetters()) {
      super.dispatch(actor, Envelope.apply(message, envelope.sender(), actor.system()));
    } else {
      loop.send(actor, message);
    }
  }

  /** For the loop's owner. The mailbox knows what to do for an actor that is not running. */
  static void deliver(ActorCell actor, Object message) {
    Mailbox mailbox = actor.mailbox();
    if (actor.actor() != null && mailbox.shouldProcessMessage()) {
      actor.receiveMessage(message);
    } else {
      mailbox.enqueue(actor.self(), Envelope.apply(message, actor.self(), actor.system()));
    }
  }

  /** Akka stops and recreates executors as actors come and go; the loop outlives all that. */
  private static final class Service extends AbstractExecutorService {
    private final EventLoop loop;

    Service(EventLoop loop) {
      this.loop = loop;
    }

    @Override
    public void execute(Runnable task) {
      loop.execute(task);
    }

    @Override
    public void shutdown() {}

    @Override
    public List<Runnable> shutdownNow() {
      return List.of();
    }

    @Override
    public boolean isShutdown() {
      return false;
    }

    @Override
    public boolean isTerminated() {
      return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
      return false;
    }
  }
}
