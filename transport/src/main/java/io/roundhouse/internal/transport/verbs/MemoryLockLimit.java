package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.TransportException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** RLIMIT_MEMLOCK, which all memory that an adapter uses counts against. Needs no libibverbs. */
public final class MemoryLockLimit {
  private static final Pattern SOFT_LIMIT = Pattern.compile("Max locked memory +(\\d+)");

  // Generous guesses at the queues that an adapter pins besides the registered memory.
  private static final long PORT_QUEUE_BYTES = 1024 * 1024;
  private static final long LINK_QUEUE_BYTES = 96 * 1024;

  private MemoryLockLimit() {}

  /** This process's limit, or empty if it has none. */
  public static OptionalLong bytes() {
    try {
      return parse(Files.readString(Path.of("/proc/self/limits")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static OptionalLong parse(String limits) {
    Matcher limit = SOFT_LIMIT.matcher(limits);
    return limit.find() ? OptionalLong.of(Long.parseLong(limit.group(1))) : OptionalLong.empty();
  }

  /** About what one port pins once it has a link to every other rank. */
  static long need(PortOptions options) {
    long pools = 2L * options.slots() * options.slotBytes();
    long link = 2L * options.ringBytes() + LINK_QUEUE_BYTES;
    return pools + PORT_QUEUE_BYTES + (options.ranks() - 1) * link;
  }

  /** Describes a failure to get a resource, with the cure if this limit is the likely cause. */
  static TransportException explain(String action, VerbsException failure, PortOptions options) {
    String message = action + ": " + failure.getMessage();
    OptionalLong limit = bytes();
    // Some kernels answer EPERM when the limit is 0.
    boolean refused = failure.errno() == Constants.ENOMEM || failure.errno() == Constants.EPERM;
    if (refused && limit.isPresent()) {
      message +=
          ("; the limit on locked memory is %d KiB, and each port needs up to %d KiB for %d ranks"
                  + " (raise it: `ulimit -l unlimited`, memlock in /etc/security/limits.conf,"
                  + " LimitMEMLOCK=infinity for a service, or --ulimit memlock=-1 for a container)")
              .formatted(limit.getAsLong() / 1024, need(options) / 1024, options.ranks());
    }
    return new TransportException(message, failure);
  }
}
