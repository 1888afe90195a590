package io.roundhouse.examples.actors;

import akka.actor.typed.ActorSystem;
import io.roundhouse.Communicator;
import io.roundhouse.Roundhouse;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;

/** Starts the job, then an actor system on each rank. {@link Integrator} has the communication. */
@Command(name = "actors", description = "Compute pi from an Akka Typed system of one's own.")
public final class Actors implements Callable<Integer> {
  @Override
  public Integer call() {
    try (Roundhouse job = Roundhouse.start()) {
      Integrator.Estimate pi = integrate(job.world());
      if (job.world().rank() == 0) {
        System.out.printf(Locale.ROOT, "pi: %.10f, from %d strips%n", pi.value(), pi.strips());
      }
    }
    return 0;
  }

  static Integrator.Estimate integrate(Communicator world) {
    CompletableFuture<Integrator.Estimate> result = new CompletableFuture<>();
    ActorSystem<?> system = ActorSystem.create(Integrator.create(world, result), "application");
    try {
      return result.join();
    } finally {
      system.terminate();
      system.getWhenTerminated().toCompletableFuture().join();
    }
  }
}
