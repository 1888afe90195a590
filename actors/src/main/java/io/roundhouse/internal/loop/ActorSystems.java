package io.roundhouse.internal.loop;

import akka.actor.BootstrapSetup;
import akka.actor.setup.ActorSystemSetup;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.Behavior;
import akka.actor.typed.DispatcherSelector;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValueFactory;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;

/** Creates a rank's actor system, apart from the application's own Akka settings. */
public final class ActorSystems {
  private static final String OFF_LOOPS = "off-loops";
  private static final ClassLoader LOADER = ActorSystems.class.getClassLoader();

  /** Another library's {@code akka} keys may refer to its other keys, or to system properties. */
  private static final Config AKKA =
      ConfigFactory.parseResources(ActorSystems.class, "akka.conf")
          .withFallback(akkasDefaults())
          .withFallback(ConfigFactory.systemProperties().withoutPath("akka"))
          .resolve()
          .withOnlyPath("akka");

  private ActorSystems() {}

  /**
   * A jar that is made of many may have kept only one reference.conf, so the build copies Akka's
   * here.
   */
  private static Config akkasDefaults() {
    Config merged = ConfigFactory.defaultReferenceUnresolved(LOADER);
    if (merged.hasPath("akka.version") && merged.hasPath("akka.actor.typed")) {
      return merged;
    }
    return ConfigFactory.parseMap(Map.of("akka.version", akka.Version.current()))
        .withFallback(
            ConfigFactory.parseResources(ActorSystems.class, "akka-actor-typed/reference.conf"))
        .withFallback(
            ConfigFactory.parseResources(ActorSystems.class, "akka-actor/reference.conf"));
  }

  /**
   * Actors run on the first loop by default, Akka's own too, so the system adds only its timer.
   *
   * @param blocking runs the actors that are spawned {@link #offLoops}
   */
  public static <T> ActorSystem<T> create(
      Behavior<T> guardian, String name, List<EventLoop> loops, Executor blocking) {
    List<Executor> executors = new ArrayList<>(loops);
    executors.add(blocking);
    Config config =
        AKKA.withValue(OFF_LOOPS + ".loop", ConfigValueFactory.fromAnyRef(loops.size()));
    for (int index = 1; index < loops.size(); index++) {
      config = config.withValue(dispatcher(index) + ".loop", ConfigValueFactory.fromAnyRef(index));
    }
    BootstrapSetup bootstrap = BootstrapSetup.create(closed(config)).withClassloader(LOADER);
    return ActorSystem.create(
        guardian, name, ActorSystemSetup.create(bootstrap, new LoopExecutors.Executors(executors)));
  }

  /**
   * Akka merges the system properties into any settings that it is given, and then refuses those
   * whose types differ from the properties', as a list does from {@code -Dakka.loggers.0=...}. It
   * has no switch for either step, so these settings ignore both.
   */
  private static Config closed(Config config) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          try {
            return switch (method.getName()) {
              case "withFallback", "checkValid" -> proxy;
              default -> method.invoke(config, arguments);
            };
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return (Config) Proxy.newProxyInstance(LOADER, new Class<?>[] {Config.class}, handler);
  }

  /** For an actor that makes calls which block. */
  public static DispatcherSelector offLoops() {
    return DispatcherSelector.fromConfig(OFF_LOOPS);
  }

  static DispatcherSelector onLoop(int index) {
    return index == 0
        ? DispatcherSelector.defaultDispatcher()
        : DispatcherSelector.fromConfig(dispatcher(index));
  }

  private static String dispatcher(int index) {
    return "loop-" + index;
  }
}
