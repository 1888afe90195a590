package io.roundhouse.internal.cli.launch;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A job to run.
 *
 * @param command the same for every rank; only the environment differs
 * @param keepGoing whether the other ranks run on when one fails
 */
public record JobPlan(
    RankPlacement placement,
    List<String> command,
    OutputStyle style,
    Optional<Duration> timeout,
    boolean keepGoing) {}
