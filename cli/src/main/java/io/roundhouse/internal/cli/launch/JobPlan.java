package io.roundhouse.internal.cli.launch;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A job to run.
 *
 * @param commands by rank
 * @param prefixed whether lines of output may start with their rank
 * @param grace how long a rank has between SIGTERM and SIGKILL
 * @param keepGoing whether the other ranks run on when one fails
 * @param listRanks whether to say where each rank runs
 * @param debugged the rank that waits for a debugger
 */
public record JobPlan(
    RankPlacement placement,
    List<List<String>> commands,
    OutputStyle style,
    boolean prefixed,
    Optional<Duration> timeout,
    Duration grace,
    boolean keepGoing,
    boolean listRanks,
    Optional<Integer> debugged) {}
