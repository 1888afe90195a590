package io.roundhouse;

import io.roundhouse.Wiretap.Sign;
import java.util.List;
import java.util.stream.Stream;

/** A protocol that users can get, with the settings that force it and turn the others off. */
enum Protocol {
  /** Nothing is forced or turned off. */
  DEFAULT(Sign.CHUNK),
  STAGED(Sign.CHUNK),
  RECEIVER_FIRST(Sign.STARTED_MESSAGE),

  ZERO_COPY(Sign.LEASE),
  REMOTE_MEMORY(Sign.SMALL_COLLECTIVE);

  /** What shows on the wire that it ran. */
  final Sign sign;

  Protocol(Sign sign) {
    this.sign = sign;
  }

  /** Those of the transport under test. */
  static List<Protocol> available() {
    return switch (System.getProperty("roundhouse.transports", "shm")) {
      case "tcp" -> List.of(DEFAULT, STAGED, RECEIVER_FIRST);

      default -> List.of(values());
    };
  }

  static Stream<Protocol> forMessages() {
    return available().stream().filter(protocol -> protocol != REMOTE_MEMORY);
  }

  static Stream<Protocol> forced() {
    return available().stream().filter(protocol -> protocol != DEFAULT);
  }

  String settings() {
    if (this == DEFAULT) {
      return "";
    }
    return """
        messages.receiver-first = %s
        collectives.barrier.algorithm = %s
        collectives.broadcast.algorithm = %s
        collectives.reduce.algorithm = %s
        collectives.allreduce.algorithm = %s
        """
        .formatted(
            this == RECEIVER_FIRST ? "on" : "off",
            remoteMemoryOr("dissemination"),
            remoteMemoryOr("tree"),
            remoteMemoryOr("tree"),
            remoteMemoryOr("recursive-doubling"));
  }

  private String remoteMemoryOr(String algorithm) {
    return this == REMOTE_MEMORY ? "remote-memory" : algorithm;
  }
}
