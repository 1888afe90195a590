package io.roundhouse.internal.cli.trace;

import static com.typesafe.config.ConfigUtil.quoteString;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import org.jspecify.annotations.Nullable;

/**
 * One bar of the timeline.
 *
 * @param track the kind of row that it belongs in
 * @param details the members of a JSON object
 */
record Slice(
    int rank,
    String track,
    String name,
    long startNanos,
    long endNanos,
    String details,
    @Nullable End end) {
  /** A send, or a receive. The two ends of a message have the same text. */
  record End(String message, boolean sends) {}

  /** Empty for the events of others. */
  static Optional<Slice> of(RecordedEvent event) {
    return Optional.ofNullable(
        switch (event.getEventType().getName()) {
          case "io.roundhouse.Operation" ->
              of(event, "operations", event.getString("call"), "bytes", "matched", "failure");
          case "io.roundhouse.Round" ->
              of(event, "rounds", "round " + event.getInt("round"), "collective", "transfers");
          case "io.roundhouse.Chunk" ->
              of(
                  event,
                  "chunks on " + event.getString("rail"),
                  "from rank " + event.getInt("sender"),
                  "offset",
                  "bytes");
          case "io.roundhouse.Incident" -> of(event, "incidents", event.getString("text"));
          default -> null;
        });
  }

  private static Slice of(RecordedEvent event, String track, String name, String... fields) {
    String details =
        Stream.of(fields)
            .filter(field -> has(event, field))
            .map(field -> quoteString(field) + ":" + json(event.getValue(field)))
            .collect(Collectors.joining(","));
    return new Slice(
        event.getInt("rank"),
        track,
        name,
        Instant.EPOCH.until(event.getStartTime(), ChronoUnit.NANOS),
        Instant.EPOCH.until(event.getEndTime(), ChronoUnit.NANOS),
        details,
        has(event, "message")
            ? new End(event.getString("message"), event.getBoolean("sends"))
            : null);
  }

  /** A recording from an earlier release lacks some fields. */
  private static boolean has(RecordedEvent event, String field) {
    return event.hasField(field) && event.getValue(field) != null;
  }

  private static String json(Object value) {
    return value instanceof String text ? quoteString(text) : value.toString();
  }
}
