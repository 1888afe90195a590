package io.roundhouse.internal.transport.bootstrap;

import io.roundhouse.internal.transport.TransportException;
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
    int size = Variables.number(SIZE, valueOf(env, SIZE), 1, Gathering.MAX_RANKS);
    int rank = Variables.number(RANK, valueOf(env, RANK), 0, size - 1);
    List<HostAndPort> server = HostAndPort.parseAll(RENDEZVOUS, valueOf(env, RENDEZVOUS));
    if (!valueOf(env, SECRET).equals(SECRET_ON_STANDARD_INPUT)) {
      // The value is not shown, since it may be the secret itself.
      throw new TransportException(
          SECRET + " must be \"stdin\", with the secret on the first line of standard input");
    }
    return new RendezvousClient(
        rank, size, standardInput.get(), server, RendezvousDialler.Host.LAUNCHER);
  }

  /** Whether a launcher started this process as one rank. A batch script or shell is not one. */
  public static boolean isUnderLauncher(Map<String, String> env) {
    return Launcher.of(new Variables(env)).isPresent();
  }

  /** The ranks of a job that lives in this JVM. */
  public static List<Bootstrap> inProcess(int size) {
    Gathering gathering = new Gathering(size, List.of());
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
}
