package io.roundhouse.internal.watchdog;

import io.roundhouse.internal.transfer.Waits.Wait;
import io.roundhouse.internal.wire.Notice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** What the ranks that a stalled operation needs say of themselves, in one sentence. */
final class StallReport {
  private static final int MOST_CLAUSES = 8;
  private static final String ENTERED = "entered";

  final Wait wait;
  final long askedNanos;

  /** By member; a clause without its subject. */
  private final Map<Integer, String> states = new TreeMap<>();

  private final int othersStalled;
  private int unanswered;
  private boolean superseded;

  StallReport(Wait wait, int othersStalled, long askedNanos) {
    this.wait = wait;
    this.othersStalled = othersStalled;
    this.askedNanos = askedNanos;
    if (wait.call() != null) {
      states.put(wait.group().rank(), ENTERED);
    }
  }

  void onAsked(int member) {
    states.put(member, "gave no answer");
    unanswered++;
  }

  void onDeparted(int member) {
    unanswered--;
    states.put(member, "left the job");
  }

  void onAnswer(Notice.Answer answer) {
    unanswered--;
    superseded |= answer.reports() && answer.member() < wait.group().rank();
    String doing =
        answer.waitsIn().isEmpty() ? "waits for nothing" : "waits in " + answer.waitsIn();
    states.put(
        answer.member(),
        wait.call() == null ? doing : answer.entered() ? ENTERED : "has not, and " + doing);
  }

  boolean isComplete() {
    return unanswered == 0;
  }

  /** Whether a lower rank logs the same collective. */
  boolean isSuperseded() {
    return superseded;
  }

  @Override
  public String toString() {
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
    return text
        + (othersStalled == 0 ? "" : " (" + othersStalled + " more transfer(s) wait as long)");
  }

  private static String clause(List<Integer> members, String state) {
    return members.size() == 1
        ? "rank " + members.getFirst() + " " + state
        : "ranks "
            + ranges(members)
            + " "
            + state.replaceFirst("^has not", "have not").replaceFirst("waits", "wait");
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
