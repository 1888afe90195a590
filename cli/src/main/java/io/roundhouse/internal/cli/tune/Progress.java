package io.roundhouse.internal.cli.tune;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Says what is being measured, and remembers what was not. */
final class Progress {
  private final Consumer<String> out;
  private final long startNanos = System.nanoTime();
  private final List<String> leftOut = new ArrayList<>();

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

  List<String> leftOut() {
    return List.copyOf(leftOut);
  }
}
