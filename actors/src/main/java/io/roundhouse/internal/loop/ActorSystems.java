package io.roundhouse.internal.loop;

import akka.actor.BootstrapSetup;
import akka.actor.setup.ActorSystemSetup;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.Behavior;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.List;

/** Creates a rank's actor system, apart from the application's own Akka settings. */
public final class ActorSystems {
  private static final ClassLoader LOADER = ActorSystems.class.getClassLoader();
  private static final Config AKKA =
      ConfigFactory.parseResources(ActorSystems.class, "akka.conf")
          .withFallback(ConfigFactory.parseResources(LOADER, "reference.conf").withOnlyPath("akka"))
          .resolve();

  private ActorSystems() {}

  /** Every actor runs on the loop, Akka's own too, so the system adds only its timer's thread. */
  public static <T> ActorSystem<T> create(Behavior<T> guardian, String name, EventLoop loop) {
    BootstrapSetup bootstrap = BootstrapSetup.create(AKKA).withClassloader(LOADER);
    return ActorSystem.create(
        guardian, name, ActorSystemSetup.create(bootstrap, new LoopExecutor.Loops(List.of(loop))));
  }
}
