package io.roundhouse.internal.route;

import io.roundhouse.internal.transport.roster.RailPair;
import java.util.List;

/**
 * How this rank reaches the others.
 *
 * @param pairs for each rank of the job, the rails that lead there, nearest first
 */
public record Topology(
    int rank, List<List<RailPair>> pairs, RailRules rules, int maxFrameBytes, long firstSequence) {}
