package io.roundhouse.internal.watchdog;

import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.messaging.Sighting;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.wire.Notice;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the ranks that a stalled operation needs say of themselves, and what may be the cause. */
final class StallReport {
  private static final int MOST_CLAUSES = 8;
  private static final String ENTERED = "entered";

  final Sighting wait;
  final long giveUpNanos;

  /** Null if it is for the log. */
  @Nullable Consumer<String> reader;

  /** By member; a clause without its subject. */
  private final Map<Integer, String> states = new TreeMap<>();

  /** The members that have yet to answer, by their ranks in the job. */
  private final Map<Integer, Integer> unanswered = new HashMap<>();

  private final int othersStalled;
  private boolean superseded;
  private boolean bothSendFirst;

  StallReport(Sighting wait, int othersStalled, long giveUpNanos) {
    this.wait = wait;
    this.othersStalled = othersStalled;
    this.giveUpNanos = giveUpNanos;
    Group group = wait.group();
    IntStream needed =
        wait.call() != null ? IntStream.range(0, group.size()) : IntStream.of(wait.member());
    needed
        .filter(member -> member != Entry.ANY && member != group.rank())
        .forEach(
            member -> {
              states.put(member, "gave no answer");
              unanswered.put(group.worldRank(member), member);
            });
    if (wait.call() != null) {
      states.put(group.rank(), ENTERED);
    }
  }

  /** The ranks in the job that have yet to answer. */
  BitSet unanswered() {
    BitSet ranks = new BitSet();
    unanswered.keySet().forEach(ranks::set);
    return ranks;
  }

  void onAnswer(Notice.Answer answer) {
    Integer member = unanswered.remove(answer.rank());
    if (member == null) {
      return;
    }
    superseded |= answer.reports() && member < wait.group().rank();
    bothSendFirst |= wait.awaitsReceive() && answer.state() == Notice.Answer.State.SENDS_FIRST;
    String doing =
        answer.waitsIn().isEmpty() ? "is running its own code" : "waits in " + answer.waitsIn();
    states.put(
        member,
        switch (answer.state()) {
          case LEFT -> "left the job";
          case ENTERED -> ENTERED;
          case NOT_ENTERED, SENDS_FIRST -> wait.call() == null ? doing : "has not, and " + doing;
        });
  }

  /** The other ranks, by their numbers in the job, that this one may be waiting for. */
  IntStream suspects() {
    return states.entrySet().stream()
        .filter(state -> !state.getValue().equals(ENTERED))
        .mapToInt(state -> wait.group().worldRank(state.getKey()));
  }

  boolean isComplete() {
    return unanswered.isEmpty();
  }

  /** Whether a lower rank logs the same collective. */
  boolean isSuperseded() {
    return superseded;
  }

  String describe(int eagerLimit) {
    Map<String, List<Integer>> members = new LinkedHashMap<>();
    if (wait.call() != null) {
      members.put(ENTERED, new ArrayList<>());
    }
    states.forEach(
        (member, state) -> members.computeIfAbsent(state, _ -> new ArrayList<>()).add(member));
    StringJoiner text =
        new StringJoiner("; ", wait.describe() + (states.isEmpty() ? "" : ": "), "");
    members.entrySet().stream()
        .limit(MOST_CLAUSES)
        .forEach(entry -> text.add(clause(entry.getValue(), entry.getKey())));
    if (members.size() > MOST_CLAUSES) {
      text.add("and so on");
    }
    String hint =
        bothSendFirst
            ? " Both ranks send before they receive. A send of more than %d bytes (roundhouse.messages.eager-limit) may wait for its receive, so start the receive before you wait for the send."
                .formatted(eagerLimit)
            : wait.hint();
    return text
        + (othersStalled == 0
            ? ""
            : " (" + othersStalled + " more transfer(s) have waited as long)")
        + (hint.isEmpty() ? "" : "." + hint);
  }

  private String clause(List<Integer> members, String state) {
    if (members.size() == 1) {
      return "rank " + wait.group().number(members.getFirst()) + " " + state;
    }
    List<Integer> inWorld = members.stream().map(wait.group()::worldRank).toList();
    return "ranks "
        + ranges(members)
        + (inWorld.equals(members) ? " " : " (world ranks " + ranges(inWorld) + ") ")
        + state
            .replaceFirst("^has not", "have not")
            .replaceFirst("^(have not, and )?waits", "$1wait")
            .replaceFirst("is running its own code$", "are running their own code");
  }

  /** Such as "0, 1, 3 to 9". */
  private static String ranges(List<Integer> members) {
    StringJoiner text = new StringJoiner(", ");
    int first = 0;
    while (first < members.size()) {
      int last = first;
      while (last + 1 < members.size() && members.get(last + 1) == members.get(last) + 1) {
        last++;
      }
      boolean isRange = last - first > 2;
      text.add(members.get(first) + (isRange ? " to " + members.get(last) : ""));
      first = isRange ? last + 1 : first + 1;
    }
    return text.toString();
  }
}
