package io.roundhouse.toolkit;

import java.io.Console;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Locale;
import java.util.Optional;

/** Shows how far the oldest long map has come: in place on a terminal, and otherwise in the log. */
final class Progress {
  private static final long SECOND_NANOS = 1_000_000_000;
  private static final System.Logger LOG = System.getLogger(TaskPool.class.getName());

  private final ArrayDeque<Assignment<?, ?>> maps = new ArrayDeque<>();
  private long shownNanos;
  private int shownLength;

  static String describe(int ended, int size, long nanos) {
    String count = String.format(Locale.ROOT, "%,d of %,d tasks have ended", ended, size);
    if (ended == 0 || ended == size) {
      return count;
    }
    Duration left =
        Duration.ofSeconds(Math.round((double) nanos / SECOND_NANOS / ended * (size - ended)));
    return String.format(
        Locale.ROOT,
        "%s, and about %d:%02d:%02d is left",
        count,
        left.toHours(),
        left.toMinutesPart(),
        left.toSecondsPart());
  }

  void watch(Assignment<?, ?> assignment) {
    if (assignment.size > 1) {
      maps.addLast(assignment);
    }
  }

  /** A log gets its first line after ten seconds, and each later one when the time has doubled. */
  void show() {
    while (!maps.isEmpty() && maps.getFirst().ended == maps.getFirst().size) {
      Assignment<?, ?> ended = maps.removeFirst();
      if (shownLength > 0) {
        showInPlace(describe(ended.size, ended.size, 0));
      }
      end();
    }
    Assignment<?, ?> map = maps.peekFirst();
    long nanos = map == null ? 0 : System.nanoTime() - map.startNanos;
    if (map == null || nanos < Math.max(2 * SECOND_NANOS, shownNanos + SECOND_NANOS / 2)) {
      return;
    }
    if (Terminal.IS_THERE) {
      showInPlace(describe(map.ended, map.size, nanos));
      shownNanos = nanos;
    } else if (nanos
        >= Math.max(10 * SECOND_NANOS, shownNanos + Math.min(shownNanos, 600 * SECOND_NANOS))) {
      LOG.log(System.Logger.Level.INFO, describe(map.ended, map.size, nanos));
      shownNanos = nanos;
    }
  }

  void end() {
    if (shownLength > 0) {
      System.err.println();
    }
    shownLength = 0;
    shownNanos = 0;
  }

  private void showInPlace(String line) {
    System.err.print("\r" + line + " ".repeat(Math.max(0, shownLength - line.length())));
    shownLength = line.length();
  }

  /**
   * The launcher's ranks write to pipes, so it tells them. Finding a console loads many classes.
   */
  private static final class Terminal {
    static final boolean IS_THERE =
        Boolean.getBoolean("io.roundhouse.terminal")
            || Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
  }
}
