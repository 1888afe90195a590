package io.roundhouse.testkit;

import io.roundhouse.internal.job.Job;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Asks the ranks of one run what they wait for. */
final class StallReports {
  /** A rank takes up to two seconds to give up on a silent peer. */
  private static final long PATIENCE_SECONDS = 5;

  private static final String SILENT = "no answer; a callback may hold the event loop";

  private final Map<Integer, Job> jobs = new ConcurrentHashMap<>();

  void add(Job job) {
    jobs.put(job.world().group.rank(), job);
  }

  /** Each report starts a line. The ranks in one collective say the same, and share theirs. */
  String collect() {
    Map<Integer, CompletableFuture<String>> answers = new TreeMap<>();
    jobs.forEach(
        (rank, job) ->
            answers.put(
                rank,
                job.stallReport()
                    .thenApply(report -> report.isEmpty() ? "" : "stalled in " + report)
                    .completeOnTimeout(SILENT, PATIENCE_SECONDS, TimeUnit.SECONDS)));
    Map<String, List<String>> ranks = new LinkedHashMap<>();
    answers.forEach(
        (rank, answer) ->
            ranks.computeIfAbsent(answer.join(), _ -> new ArrayList<>()).add("rank-" + rank));
    ranks.remove("");
    if (ranks.isEmpty()) {
      return "\n  No rank waits for a message or a collective.";
    }
    return ranks.entrySet().stream()
        .map(report -> "\n  " + String.join(", ", report.getValue()) + ": " + report.getKey())
        .collect(Collectors.joining());
  }
}
