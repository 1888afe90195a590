package io.roundhouse.internal.config;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Everything under {@code roundhouse}, validated. {@code reference.conf} explains each value. */
public record Settings(
    List<String> transports,
    Rails rails,
    Progress progress,
    Messages messages,
    Pipeline pipeline,
    Collectives collectives,
    Timeouts timeouts) {

  /** The settings on which all ranks must agree, by full key. Sizes are in bytes. */
  public SortedMap<String, String> shared() {
    SortedMap<String, String> shared = new TreeMap<>();
    shared.put("roundhouse.messages.eager-limit", String.valueOf(messages.eagerLimit()));
    shared.put("roundhouse.messages.ring-size", String.valueOf(messages.ringSize()));
    shared.put(
        "roundhouse.messages.unexpected-payload", String.valueOf(messages.unexpectedPayload()));
    shared.put(
        "roundhouse.messages.unexpected-envelopes", String.valueOf(messages.unexpectedEnvelopes()));
    shared.put("roundhouse.pipeline.largest-chunk", String.valueOf(pipeline.largestChunk()));
    collectives
        .algorithms()
        .forEach(
            (operation, algorithm) ->
                shared.put("roundhouse.collectives." + operation + ".algorithm", algorithm));
    return shared;
  }

  /** Which rails may be used. */
  public record Rails(List<String> include, List<String> exclude) {}

  /** How the event loop is driven. */
  public record Progress(boolean lendThreads, Duration spin, Duration slowCallback) {}

  /** The eager path and its flow control. */
  public record Messages(
      int eagerLimit, int ringSize, long unexpectedPayload, int unexpectedEnvelopes) {}

  /** The superpipeline. */
  public record Pipeline(int firstChunk, double growth, int largestChunk, int slots, int window) {}

  /** The forced algorithm of each operation, by the operation's key; "auto" where none is. */
  public record Collectives(Map<String, String> algorithms) {}

  /** Deadlines of the job's life cycle. */
  public record Timeouts(Duration start, Duration close) {}
}
