package io.roundhouse.internal.messaging;

import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.transport.Logging;
import io.roundhouse.internal.wire.Envelope;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Logs the program's messages that are dropped because their receiver has closed. */
final class Unreceived {
  private static final Logger LOG = Logging.of(Unreceived.class);
  private static final int MOST_NAMED = 8;
  private static final int ALWAYS_LOGGED = 8;

  private final int rank;
  private long lines;

  Unreceived(int rank) {
    this.rank = rank;
  }

  /** Such as "3 INT from rank 0 with tag 8". */
  static String describe(Envelope message, @Nullable Group group) {
    return "%d %s from rank %s with tag %d"
        .formatted(
            message.count(),
            message.type(),
            group == null ? message.source() : group.number(message.source()),
            message.tag());
  }

  void onRankCloses(List<Envelope> dropped) {
    warn("closes", dropped, null);
  }

  /** A program may do this in a loop, so later lines come ever more rarely. */
  void onCommunicatorClosed(@Nullable Group group, List<Envelope> dropped) {
    if (dropped.stream().anyMatch(message -> !message.isCollective())
        && (++lines <= ALWAYS_LOGGED || Long.bitCount(lines) == 1)) {
      warn(
          "has closed "
              + (group == null ? "a communicator" : group.name())
              + (lines > ALWAYS_LOGGED ? ", as " + (lines - 1) + " times before," : ""),
          dropped,
          group);
    }
  }

  private void warn(String event, List<Envelope> dropped, @Nullable Group group) {
    List<Envelope> messages = dropped.stream().filter(message -> !message.isCollective()).toList();
    if (!messages.isEmpty()) {
      LOG.warn(
          "Rank {} {} with {} unreceived message(s): {}{}",
          rank,
          event,
          messages.size(),
          messages.stream()
              .limit(MOST_NAMED)
              .map(message -> describe(message, group))
              .collect(Collectors.joining("; ")),
          messages.size() > MOST_NAMED ? "; and so on" : "");
    }
  }
}
