package mpi;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes a layout from copies of others. */
final class LayoutBuilder {
  private static final int MOST_RUNS = 10_000_000;

  private final List<Run> runs = new ArrayList<>();
  private Layout.@Nullable Bounds bounds;
  private Layout.@Nullable Bounds data;
  private @Nullable Basic kind;
  private long size;

  /** Adds so many copies of the part, the first at {@code at} and the others a step apart. */
  LayoutBuilder add(Layout part, long at, long count, long step) {
    if (count < 0) {
      throw new MPIException(
          MPI.ERR_COUNT, "A datatype's counts and block lengths must be 0 or more, not " + count);
    }
    if (count == 0) {
      return this;
    }
    if (part.size() > 0 || part.bounds().lowerFixed() || part.bounds().upperFixed()) {
      bounds = part.bounds().repeated(at, count, step).with(bounds);
    }
    if (part.size() > 0) {
      data = part.data().repeated(at, count, step).with(data);
      size = Math.addExact(size, Math.multiplyExact(part.size(), count));
      addKind(part.kind());
      addRuns(part.runs(), at, count, step);
    }
    return this;
  }

  Layout build() {
    boolean gapless =
        runs.stream().allMatch(run -> run.blocks() == 1)
            && IntStream.range(1, runs.size())
                .allMatch(i -> runs.get(i - 1).isFollowedBy(runs.get(i)));
    Layout.Bounds none = Layout.Bounds.of(0, 0);
    return new Layout(
        List.copyOf(runs),
        Objects.requireNonNullElse(kind, Basic.BYTE),
        size,
        Objects.requireNonNullElse(bounds, none),
        Objects.requireNonNullElse(data, none),
        gapless);
  }

  private void addKind(Basic added) {
    if (kind != null && kind != added && (kind == Basic.OBJECT || added == Basic.OBJECT)) {
      throw new MPIException(MPI.ERR_TYPE, "A datatype cannot mix MPI.OBJECT with other types");
    }
    kind = kind == null || kind == added ? added : Basic.PACKED;
  }

  private void addRuns(List<Run> part, long at, long count, long step) {
    Run all = part.size() == 1 ? part.getFirst().repeated(count, step) : null;
    if (all != null) {
      append(all.shifted(at));
      return;
    }
    if (runs.size() + count * part.size() > MOST_RUNS) {
      throw new MPIException(
          MPI.ERR_TYPE,
          "A datatype may have up to "
              + MOST_RUNS
              + " unevenly spaced pieces: pass a larger count to the call instead");
    }
    for (long copy = 0; copy < count; copy++) {
      for (Run run : part) {
        append(run.shifted(at + copy * step));
      }
    }
  }

  private void append(Run run) {
    if (!runs.isEmpty()
        && runs.getLast().kind() == run.kind()
        && runs.getLast().isFollowedBy(run)) {
      Run last = runs.removeLast();
      runs.add(new Run(run.kind(), last.offset(), last.length() + run.length(), 1, 0));
    } else {
      runs.add(run);
    }
  }
}
