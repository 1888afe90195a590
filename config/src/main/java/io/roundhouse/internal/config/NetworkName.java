package io.roundhouse.internal.config;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Names a network by its rails, so that a job can tell whether a profile is of its own. */
public final class NetworkName {

  private static final String SHARED_MEMORY = "shm";

  private NetworkName() {}

  public static String ofRail(String transport, String name, String network) {
    return transport.equals(SHARED_MEMORY) ? transport : transport + " " + name + " on " + network;
  }

  /** Shared memory counts only by itself: more ranks on each host do not make another network. */
  public static String of(Stream<String> rails) {
    String wired =
        rails.filter(it -> !it.equals(SHARED_MEMORY)).sorted().collect(Collectors.joining(", "));
    return wired.isEmpty() ? SHARED_MEMORY : wired;
  }

  public static String of(Profile profile) {
    return of(profile.rails().stream().map(it -> ofRail(it.transport(), it.name(), it.network())));
  }
}
