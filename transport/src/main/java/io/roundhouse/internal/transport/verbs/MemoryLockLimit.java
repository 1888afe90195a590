package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.TransportException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** RLIMIT_MEMLOCK, which all memory that an adapter uses counts against. Needs no libibverbs. */
public final class MemoryLockLimit {
  private static final Pattern SOFT_LIMIT = Pattern.compile("Max locked memory +(\\d+)");
  private static final Pattern CAPABILITIES = Pattern.compile("CapEff:\\s+(\\p{XDigit}+)");
  private static final long CAP_IPC_LOCK = 1L << 14;
  private static final String USER_MAP = "/proc/self/uid_map";
  private static final String ALL_USERS = "0 0 4294967295";

  static final String CURE =
      "raise it: `ulimit -l unlimited`, memlock in /etc/security/limits.conf,"
          + " LimitMEMLOCK=infinity for a service, or --ulimit memlock=-1 for a container";

  private MemoryLockLimit() {}

  /** This process's limit, or empty if it has none. */
  public static OptionalLong bytes() {
    return parse(read("/proc/self/limits"));
  }

  /** The limit that the kernel holds this process to, or {@link MemoryBudget#UNLIMITED}. */
  static long enforcedBytes() {
    // A kernel without user namespaces has no such file.
    String users = Files.exists(Path.of(USER_MAP)) ? read(USER_MAP) : ALL_USERS;
    return isExempt(read("/proc/self/status"), users)
        ? MemoryBudget.UNLIMITED
        : bytes().orElse(MemoryBudget.UNLIMITED);
  }

  /** A capability that is held inside a user namespace, as in a rootless container, is no use. */
  static boolean isExempt(String status, String userMap) {
    Matcher effective = CAPABILITIES.matcher(status);
    return userMap.strip().replaceAll(" +", " ").equals(ALL_USERS)
        && effective.find()
        && (Long.parseUnsignedLong(effective.group(1), 16) & CAP_IPC_LOCK) != 0;
  }

  private static String read(String file) {
    try {
      return Files.readString(Path.of(file), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static OptionalLong parse(String limits) {
    Matcher limit = SOFT_LIMIT.matcher(limits);
    return limit.find() ? OptionalLong.of(Long.parseLong(limit.group(1))) : OptionalLong.empty();
  }

  static long kibibytes(long bytes) {
    return Math.ceilDiv(bytes, 1024);
  }

  /** Describes a failure to get a resource, with the cure if this limit is the likely cause. */
  static TransportException explain(String action, VerbsException failure, PortOptions options) {
    String message = action + ": " + failure.getMessage();
    OptionalLong limit = bytes();
    // Some kernels answer EPERM when the limit is 0.
    boolean refused = failure.errno() == Constants.ENOMEM || failure.errno() == Constants.EPERM;
    if (refused && limit.isPresent()) {
      long need = new MemoryBudget(options, limit.getAsLong()).fullBytes();
      message +=
          "; the limit on locked memory is %d KiB, and each port needs up to %d KiB for %d ranks (%s)"
              .formatted(kibibytes(limit.getAsLong()), kibibytes(need), options.ranks(), CURE);
    }
    return new TransportException(message, failure);
  }
}
