package io.roundhouse.internal.cli.launch;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A job to run.
 *
 * @param unprefixed how many of the first ranks have no prefix on their output
 * @param grace how long a rank has between SIGTERM and SIGKILL
 * @param keepGoing whether the other ranks run on when one fails
 * @param listRanks whether to say where each rank runs
 * @param debugged the rank that waits for a debugger
 */
public record JobPlan(
    RankPlacement placement,
    List<Jvm> jvms,
    OutputStyle style,
    int unprefixed,
    Optional<Duration> timeout,
    Duration grace,
    boolean keepGoing,
    boolean listRanks,
    Optional<Integer> debugged) {
  /** One process. With several ranks, it gives their output its prefixes itself. */
  public record Jvm(List<Integer> ranks, HostShare share, List<String> command) {}
}
