package io.roundhouse.internal.cli.tune;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Says what is being measured, and remembers what was not. */
final class Progress {
  private final Consumer<String> out;
  private final long startNanos = System.nanoTime();
  private final List<String> leftOut = new ArrayList<>();

  private final List<String> unsettled = new ArrayList<>();

  Progress(Consumer<String> out) {
    this.out = out;
  }

  void say(String news) {
    out.accept("%4d s  %s".formatted((System.nanoTime() - startNanos) / 1_000_000_000, news));
  }

  void leaveOut(String what, String why) {
    leftOut.add(what + ": " + why);
    say("left out " + leftOut.getLast());
  }

  /** Warns if the timings of {@code what} were still changing when its warm-up ended. */
  void onWarmedUp(String what, boolean settled) {
    if (!settled) {
      unsettled.add(what);
      say("warning: the timings of " + what + " had not settled, and may be too long");
    }
  }

  List<String> unsettled() {
    return List.copyOf(unsettled);
  }

  List<String> leftOut() {
    return List.copyOf(leftOut);
  }
}
