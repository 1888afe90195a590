package io.roundhouse.internal.job;

import io.roundhouse.ConfigurationException;
import java.util.List;

/** Refuses a JVM, an Akka or a Scala with which the engine is not known to work. */
public final class Libraries {
  /** The engine uses Akka's internals. The release tests run each of these. */
  private static final List<String> TESTED_AKKA = List.of("2.6.19", "2.6.20", "2.6.21");

  private static final String CURE =
      " Roundhouse needs akka-actor-typed_2.13 2.6.21. Choose that version in your build, move your own actors to Pekko, which can share a class path with it, or load Roundhouse in a class loader of its own.";

  private Libraries() {}

  public static void requireSupported() {
    if ("deny".equals(System.getProperty("sun.misc.unsafe.memory.access"))) {
      throw new ConfigurationException(
          "Roundhouse and Akka need sun.misc.Unsafe, which this JVM denies: start it with --sun-misc-unsafe-memory-access=allow.");
    }
    ClassLoader loader = Libraries.class.getClassLoader();
    // That trait is new in Scala 2.13.
    if (loader.getResource("scala/collection/IterableOnce.class") == null
        || String.valueOf(loader.getResource("akka/Version.class")).contains("akka-actor_2.12")) {
      throw new ConfigurationException(
          "The class path has Scala 2.12, or an Akka that is built for it." + CURE);
    }
    requireTested(akka.Version.current());
  }

  static void requireTested(String akka) {
    if (!TESTED_AKKA.contains(akka)) {
      String licence =
          akka.matches("2\\.[0-6]\\..*")
              ? ""
              : " From 2.10, Akka stops an actor system that has no licence key.";
      throw new ConfigurationException(
          "The class path has Akka "
              + akka
              + ", with which Roundhouse is not tested."
              + licence
              + CURE);
    }
  }
}
