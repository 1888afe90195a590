package io.roundhouse.internal.cli.trace;

import static com.typesafe.config.ConfigUtil.quoteString;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;

/** Merges flight recordings into one file of Chrome's trace format. Each rank is a process. */
public final class Timeline {
  /** Bars on one thread must nest, so those that overlap are spread over rows. */
  private record Row(int thread, long busyUntilNanos) {}

  private final Writer out;
  private final Set<Integer> ranks = new HashSet<>();
  private final Arrows arrows = new Arrows();
  private final long originNanos;
  private int threads;
  private String separator = "\n";

  private Timeline(Writer out, long originNanos) {
    this.out = out;
    this.originNanos = originNanos;
  }

  /** Returns the number of ranks that it shows. Memory holds one recording at a time. */
  public static int write(List<RecordedRank> recordings, Path file) throws IOException {
    long origin = recordings.stream().mapToLong(RecordedRank::firstNanos).min().orElse(0);
    try (Writer out = Files.newBufferedWriter(file)) {
      Timeline timeline = new Timeline(out, origin);
      out.write("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
      for (RecordedRank recording : recordings) {
        for (List<Slice> track : tracks(recording).values()) {
          timeline.write(track);
        }
      }
      timeline.writeArrows();
      out.write("\n]}\n");
      return timeline.ranks.size();
    }
  }

  private static Map<String, List<Slice>> tracks(RecordedRank recording) throws IOException {
    Map<String, List<Slice>> tracks = new TreeMap<>(Comparator.reverseOrder());
    recording.forEachSlice(
        slice ->
            tracks
                .computeIfAbsent(slice.rank() + slice.track(), _ -> new ArrayList<>())
                .add(slice));
    tracks.values().forEach(track -> track.sort(Comparator.comparingLong(Slice::startNanos)));
    return tracks;
  }

  private void write(List<Slice> track) throws IOException {
    int rank = track.getFirst().rank();
    if (ranks.add(rank)) {
      name("process_name", rank, 0, "rank " + rank);
    }
    Queue<Row> busy = new PriorityQueue<>(Comparator.comparingLong(Row::busyUntilNanos));
    Queue<Integer> free = new PriorityQueue<>();
    for (Slice slice : track) {
      while (!busy.isEmpty() && busy.element().busyUntilNanos() <= slice.startNanos()) {
        free.add(busy.remove().thread());
      }
      if (free.isEmpty()) {
        free.add(++threads);
        name("thread_name", rank, threads, slice.track());
      }
      int thread = free.remove();
      busy.add(new Row(thread, slice.endNanos()));
      Slice.End end = slice.end();
      if (end != null) {
        arrows.add(end, new Arrows.Place(rank, thread, slice.startNanos(), slice.endNanos()));
      }
      String time =
          "\"ts\":"
              + micros(slice.startNanos() - originNanos)
              + ",\"dur\":"
              + micros(slice.endNanos() - slice.startNanos());
      event("\"ph\":\"X\"," + time, slice.name(), rank, thread, slice.details());
    }
  }

  /** An arrow goes from the start of a send to the last moment of its receive. */
  private void writeArrows() throws IOException {
    int id = 0;
    for (Arrows.Arrow arrow : arrows.all()) {
      String flow = "\"cat\":\"message\",\"id\":" + ++id + ",\"ts\":";
      Arrows.Place from = arrow.from();
      Arrows.Place to = arrow.to();
      event(
          "\"ph\":\"s\"," + flow + micros(from.startNanos() - originNanos),
          "message",
          from.rank(),
          from.thread(),
          "");
      event(
          "\"ph\":\"f\",\"bp\":\"e\","
              + flow
              + micros(Math.max(to.startNanos(), to.endNanos() - 1) - originNanos),
          "message",
          to.rank(),
          to.thread(),
          "");
    }
  }

  private void name(String what, int rank, int thread, String name) throws IOException {
    event("\"ph\":\"M\"", what, rank, thread, "\"name\":" + quoteString(name));
  }

  /** Viewers take 0 for the idle task, so ranks count from 1 as processes. */
  private void event(String phase, String name, int rank, int thread, String details)
      throws IOException {
    out.write(separator + "{" + phase + ",\"name\":" + quoteString(name));
    out.write(",\"pid\":" + (rank + 1) + ",\"tid\":" + (1_000_000L * (rank + 1) + thread));
    out.write(",\"args\":{" + details + "}}");
    separator = ",\n";
  }

  private static String micros(long nanos) {
    return BigDecimal.valueOf(nanos, 3).toPlainString();
  }
}
