package io.roundhouse.akka;

import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.Props;
import akka.actor.typed.javadsl.AskPattern;
import akka.actor.typed.javadsl.Behaviors;
import akka.japi.function.Function;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.Status;
import io.roundhouse.TruncatedMessageException;
import io.roundhouse.akka.CommunicatorActor.Allreduce;
import io.roundhouse.akka.CommunicatorActor.Barrier;
import io.roundhouse.akka.CommunicatorActor.Broadcast;
import io.roundhouse.akka.CommunicatorActor.Command;
import io.roundhouse.akka.CommunicatorActor.Receive;
import io.roundhouse.akka.CommunicatorActor.Send;
import io.roundhouse.akka.CommunicatorActor.Start;
import io.roundhouse.testkit.LocalCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** All ranks' actors share one thread, so one that blocked would stop the others for good. */
class CommunicatorActorTest {
  private static final Reply<Void> DONE = new Reply.Completed<>(null);
  private static final ActorSystem<Void> SYSTEM =
      ActorSystem.create(
          Behaviors.empty(),
          "application",
          ConfigFactory.parseString(
              """
              akka.actor.default-dispatcher {
                executor = thread-pool-executor
                thread-pool-executor.fixed-pool-size = 1
              }
              """));

  @AfterAll
  static void terminate() {
    SYSTEM.terminate();
    SYSTEM.getWhenTerminated().toCompletableFuture().join();
  }

  @Test
  void collectivesThatAreSentWithoutWaitingKeepTheirOrder() {
    LocalCluster.of(3).run(CommunicatorActorTest::manyCollectives);
  }

  private static void manyCollectives(Communicator world) throws Exception {
    ActorRef<Command> actor = spawn(world);
    int[] values = new int[60];
    List<CompletableFuture<Reply<Void>>> replies = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      values[i] = i * (world.rank() + 1);
      Buffer cell = Buffer.of(values).slice(i, 1);
      replies.add(
          i % 2 == 0
              ? ask(actor, to -> new Allreduce(cell, Reduction.SUM, to))
              : ask(actor, to -> new Broadcast(cell, 1, to)));
    }
    replies.add(ask(actor, Barrier::new));
    CompletableFuture<Reply<Integer>> highest =
        ask(actor, to -> new Start<>(all -> all.allreduce(all.rank(), Reduction.MAX), to));

    assertThat(highest.get()).isEqualTo(new Reply.Completed<>(2));
    assertThat(replies.stream().map(CompletableFuture::join)).containsOnly(DONE);
    for (int i = 0; i < values.length; i++) {
      assertThat(values[i]).isEqualTo(i * (i % 2 == 0 ? 6 : 2));
    }
  }

  @Test
  void refusalsAndFailuresAreRepliesAndTheActorGoesOn() {
    LocalCluster.of(2).run(CommunicatorActorTest::swapAfterMistakes);
  }

  private static void swapAfterMistakes(Communicator world) throws Exception {
    ActorRef<Command> actor = spawn(world);
    int peer = 1 - world.rank();
    Buffer out = Buffer.of(new int[] {world.rank(), 9});
    int[] in = new int[2];

    CompletableFuture<Reply<Void>> refused = ask(actor, to -> new Send(out, 2, 0, to));
    CompletableFuture<Reply<Status>> truncated =
        ask(
            actor,
            to ->
                new Start<>(
                    all -> all.receive(Buffer.of(new int[1]), peer, 1).thenApply(s -> s), to));
    CompletableFuture<Reply<Status>> received =
        ask(actor, to -> new Receive(Buffer.of(in), peer, 2, to));
    CompletableFuture<Reply<Void>> first = ask(actor, to -> new Send(out, peer, 1, to));
    CompletableFuture<Reply<Void>> second = ask(actor, to -> new Send(out, peer, 2, to));

    assertThat(causeOf(refused.get())).isInstanceOf(IllegalArgumentException.class);
    assertThat(causeOf(truncated.get())).isInstanceOf(TruncatedMessageException.class);
    assertThat(received.get()).isEqualTo(new Reply.Completed<>(new Status(peer, 2, 2)));
    assertThat(List.of(first.get(), second.get())).containsOnly(DONE);
    assertThat(in).containsExactly(peer, 9);
  }

  private static Throwable causeOf(Reply<?> reply) {
    return ((Reply.Failed<?>) reply).cause();
  }

  private static ActorRef<Command> spawn(Communicator world) {
    return SYSTEM.systemActorOf(
        CommunicatorActor.create(world), UUID.randomUUID().toString(), Props.empty());
  }

  private static <T> CompletableFuture<Reply<T>> ask(
      ActorRef<Command> actor, Function<ActorRef<Reply<T>>, Command> command) {
    return AskPattern.ask(actor, command, Duration.ofMinutes(1), SYSTEM.scheduler())
        .toCompletableFuture();
  }
}
