package io.roundhouse.internal.transport.bootstrap;

import io.roundhouse.internal.transport.TransportException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Chooses how a rank joins its job. */
public final class Bootstraps {
  static final String RANK = "ROUNDHOUSE_RANK";
  static final String SIZE = "ROUNDHOUSE_SIZE";
  static final String RENDEZVOUS = "ROUNDHOUSE_RENDEZVOUS";
  static final String SECRET = "ROUNDHOUSE_SECRET";
  static final String SECRET_ON_STANDARD_INPUT = "stdin";

  private static final List<String> VARIABLES = List.of(RANK, SIZE, RENDEZVOUS, SECRET);

  private Bootstraps() {}

  /**
   * Joins the job that the variables describe, or makes a job of one rank if none is set.
   *
   * @throws TransportException if only some are set, or one is malformed
   */
  public static Bootstrap fromEnvironment(Map<String, String> env) {
    return fromEnvironment(env, JobSecret::fromStandardInput);
  }

  static Bootstrap fromEnvironment(Map<String, String> env, Supplier<JobSecret> standardInput) {
    List<String> missing = new ArrayList<>(VARIABLES);
    missing.removeAll(env.keySet());
    if (missing.size() == VARIABLES.size()) {
      return inProcess(1).getFirst();
    }
    if (!missing.isEmpty()) {
      throw new TransportException(
          "the environment lacks %s (set all of %s, or none for a job of one rank)"
              .formatted(String.join(", ", missing), String.join(", ", VARIABLES)));
    }
    int size = number(SIZE, valueOf(env, SIZE), 1, Gathering.MAX_RANKS);
    int rank = number(RANK, valueOf(env, RANK), 0, size - 1);
    InetSocketAddress server = hostAndPort(valueOf(env, RENDEZVOUS));
    if (!valueOf(env, SECRET).equals(SECRET_ON_STANDARD_INPUT)) {
      // The value is not shown, since it may be the secret itself.
      throw new TransportException(
          SECRET + " must be \"stdin\", with the secret on the first line of standard input");
    }
    return new RendezvousClient(rank, size, server, standardInput.get());
  }

  /** The ranks of a job that lives in this JVM. */
  public static List<Bootstrap> inProcess(int size) {
    Gathering gathering = new Gathering(size);
    JobSecret secret = JobSecret.generate();
    List<Bootstrap> ranks = new ArrayList<>();
    for (int rank = 0; rank < size; rank++) {
      ranks.add(new InProcessBootstrap(rank, secret, gathering));
    }
    return List.copyOf(ranks);
  }

  private static String valueOf(Map<String, String> env, String variable) {
    return env.getOrDefault(variable, "").strip();
  }

  private static InetSocketAddress hostAndPort(String text) {
    int colon = text.lastIndexOf(':');
    if (colon < 1) {
      throw new TransportException(RENDEZVOUS + " must be host:port, not \"" + text + "\"");
    }
    int port = number("the port in " + RENDEZVOUS, text.substring(colon + 1), 1, 65_535);
    return InetSocketAddress.createUnresolved(text.substring(0, colon), port);
  }

  private static int number(String what, String text, int least, int most) {
    int value = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : -1;
    if (value < least || value > most) {
      throw new TransportException(
          "%s must be a whole number from %d to %d, not \"%s\"".formatted(what, least, most, text));
    }
    return value;
  }
}
