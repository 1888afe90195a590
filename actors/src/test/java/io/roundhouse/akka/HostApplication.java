package io.roundhouse.akka;

import akka.actor.AbstractExtensionId;
import akka.actor.ActorRef;
import akka.actor.ExtendedActorSystem;
import akka.actor.Extension;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.javadsl.Behaviors;
import akka.dispatch.MailboxType;
import akka.dispatch.MessageQueue;
import akka.dispatch.UnboundedMailbox;
import com.typesafe.config.Config;
import io.roundhouse.Reduction;
import io.roundhouse.testkit.LocalCluster;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import scala.Option;

/** Runs an actor system before, beside and after a job, and prints what its settings reached. */
public final class HostApplication {
  private static final Set<String> EXTENDED = new ConcurrentSkipListSet<>();
  private static final Set<String> WITH_MAILBOX = new ConcurrentSkipListSet<>();

  /** Notes the systems that load it. */
  public static final class Plugin extends AbstractExtensionId<Extension> {
    @Override
    public Extension createExtension(ExtendedActorSystem system) {
      EXTENDED.add(system.name());
      return new Extension() {};
    }
  }

  /** Notes the systems that use it. */
  public record Mailbox(akka.actor.ActorSystem.Settings settings, Config config)
      implements MailboxType, akka.dispatch.ProducesMessageQueue<UnboundedMailbox.MessageQueue> {
    @Override
    public MessageQueue create(Option<ActorRef> owner, Option<akka.actor.ActorSystem> system) {
      WITH_MAILBOX.add(settings.name());
      return new UnboundedMailbox.MessageQueue();
    }
  }

  private HostApplication() {}

  public static void main(String[] arguments) {
    ActorSystem<CompletableFuture<String>> system =
        ActorSystem.create(
            Behaviors.receive(
                (context, thread) -> {
                  context.getSystem().classicSystem().log().warning("the application logs");
                  thread.complete(Thread.currentThread().getName());
                  return Behaviors.same();
                }),
            "application");
    try {
      System.out.println(
          "sums " + LocalCluster.of(2).call(world -> world.allreduce(1, Reduction.SUM).join()));
      CompletableFuture<String> thread = new CompletableFuture<>();
      system.tell(thread);
      System.out.println("thread " + thread.join());
      System.out.println("extended " + EXTENDED + ", with the mailbox " + WITH_MAILBOX);
    } finally {
      system.terminate();
    }
  }
}
