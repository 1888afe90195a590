package io.roundhouse.internal.config;

import java.net.InetAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;

/** Everything under {@code roundhouse}, validated. {@code reference.conf} explains each value. */
public record Settings(
    List<String> transports,
    boolean transportsAreSet,
    Rails rails,
    Progress progress,
    Messages messages,
    Pipeline pipeline,
    Collectives collectives,
    Timeouts timeouts,
    Limits limits,
    Verbs verbs,
    Optional<Profile> profile) {
  /** The transport of a job that lies wholly in one JVM. */
  public static final String IN_PROCESS = "in-process";

  /** Whether ranks that share a JVM use the in-process transport. */
  public boolean allowsInProcess() {
    return !transportsAreSet || transports.contains(IN_PROCESS);
  }

  /**
   * The section {@code verbs}. What is empty is chosen for each port.
   *
   * @param ackTimeoutExponent the timeout is 4.096 µs times 2 to this power
   */
  public record Verbs(
      OptionalInt trafficClass,
      int serviceLevel,
      OptionalInt partitionKey,
      int ackTimeoutExponent,
      int retries,
      boolean sharedReceiveQueue,
      boolean relaxedOrdering) {
    static final long ACK_UNIT_NANOS = 4096;

    public Duration ackTimeout() {
      return Duration.ofNanos(ACK_UNIT_NANOS << ackTimeoutExponent);
    }
  }

  /**
   * An adapter repeats a lost packet only after its timeout, so its rail may be silent for a few.
   */
  public Duration silenceOn(String transport) {
    Duration least = transport.equals("verbs") ? verbs.ackTimeout().multipliedBy(4) : Duration.ZERO;
    return Collections.max(List.of(least, rails.silence()));
  }

  /** The settings on which all ranks must agree, by full key. Sizes are in bytes. */
  public SortedMap<String, String> shared() {
    SortedMap<String, String> shared = new TreeMap<>();
    shared.put(
        ProfileFile.KEY, profile.map(it -> "digest " + ProfileFile.digest(it)).orElse("none"));
    shared.put("roundhouse.pipeline.port-window", String.valueOf(pipeline.portWindow()));
    shared.put("roundhouse.messages.eager-limit", String.valueOf(messages.eagerLimit()));
    shared.put(
        "roundhouse.messages.ring-size",
        messages.ringSize() + (messages.isRingSet() ? "" : " or more"));
    shared.put(
        "roundhouse.messages.unexpected-payload", String.valueOf(messages.unexpectedPayload()));
    shared.put(
        "roundhouse.messages.unexpected-envelopes", String.valueOf(messages.unexpectedEnvelopes()));
    shared.put("roundhouse.messages.unexpected-total", String.valueOf(messages.unexpectedTotal()));
    shared.put(
        "roundhouse.pipeline.largest-chunk",
        pipeline.largestChunk()
            + (pipeline.largestOnTcp() == pipeline.largestChunk()
                ? ""
                : " (" + pipeline.largestOnTcp() + " on TCP)"));
    shared.put(
        "roundhouse.remote-memory.degree",
        collectives.degree().stream().mapToObj(String::valueOf).findAny().orElse("auto"));
    collectives
        .algorithms()
        .forEach(
            (operation, algorithm) ->
                shared.put("roundhouse.collectives." + operation + ".algorithm", algorithm));

    return shared;
  }

  /**
   * Which rails may be used, and how.
   *
   * @param advertise by a rail's name, the address that peers dial in place of the one bound
   * @param firstPort 0, like {@code lastPort}, if listeners may take any port
   */
  public record Rails(
      List<String> include,
      List<String> exclude,
      List<String> skip,
      Threading threading,
      Policy policy,
      List<Weight> weights,
      List<SizeRule> rules,
      Map<String, InetAddress> advertise,
      int firstPort,
      int lastPort,
      Duration silence) {

    /** Whether network rails share the rank's event loop. */
    public enum Threading {
      AUTO,
      SINGLE,
      PER_RAIL
    }

    /** How a receiver spreads a large message's chunks over the rails. */
    public enum Policy {
      ADAPTIVE,
      WEIGHTED,
      ROUND_ROBIN,
      PER_RANK
    }

    /** The weight of the rails that match a {@link RailPattern} and no earlier weight's. */
    public record Weight(String pattern, double weight) {}

    /**
     * How messages travel that are at most this large, and too large for the rules before.
     *
     * @param rails {@link RailPattern}s; none means all rails
     */
    public record SizeRule(long upToBytes, List<String> rails, Optional<Policy> policy) {}
  }

  /** How the event loop is driven. */
  public record Progress(boolean lendThreads, Duration spin, Duration slowCallback) {}

  /**
   * The eager path and its flow control.
   *
   * @param eagerLimit like the ring's size, it holds for a transport that does not {@linkplain #on
   *     choose its own}
   */
  public record Messages(
      int eagerLimit,
      int ringSize,
      boolean isEagerLimitSet,
      boolean isRingSet,
      long unexpectedPayload,
      int unexpectedEnvelopes,
      long unexpectedTotal,
      boolean receiverFirst) {
    public EagerLimits on(String transport, int ranks) {
      return EagerLimits.of(this, transport, ranks);
    }
  }

  /**
   * The superpipeline.
   *
   * @param portWindow how many bytes the granted all-to-all lets be on their way to one port
   * @param mostPortWindow to which that may grow on a fast or long link
   */
  public record Pipeline(
      int firstChunk,
      double growth,
      int largestChunk,
      int largestOnTcp,
      int slots,
      int window,
      int portWindow,
      int mostPortWindow) {
    /** What a slot of this transport must hold. */
    public int largestChunkOn(String transport) {
      return transport.equals("tcp") ? largestOnTcp : largestChunk;
    }
  }

  /**
   * How collectives run.
   *
   * @param algorithms the forced algorithm of each operation, by its key; "auto" where none is
   * @param degree of the trees on remote memory, if it is forced
   */
  public record Collectives(Map<String, String> algorithms, OptionalInt degree) {}

  /** How much may be pending at once. */
  public record Limits(int transfers, int collectives, int boards, int allocatedMessage) {}

  /** Deadlines of the job's life cycle, and of operations. */
  public record Timeouts(
      Duration start,
      Duration close,
      Duration unreachable,
      Duration stallReport,
      Optional<Duration> operation) {}
}
