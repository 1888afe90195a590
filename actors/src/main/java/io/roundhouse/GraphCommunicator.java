package io.roundhouse;

import io.roundhouse.internal.call.Members;
import io.roundhouse.internal.schedules.Neighbourhood;

/**
 * A communicator in which each rank has listed its neighbours. Several edges between two ranks pair
 * up in the order of their lists.
 */
public final class GraphCommunicator extends Communicator {
  private final int[] sources;
  private final int[] destinations;

  GraphCommunicator(Members members, int[] sources, int[] destinations) {
    super(members, Neighbourhood.graph(sources, destinations));
    this.sources = sources;
    this.destinations = destinations;
  }

  /** Returns the ranks that this one receives from, in the order of the receive blocks. */
  public int[] sources() {
    return sources.clone();
  }

  /** Returns the ranks that this one sends to, in the order of the send blocks. */
  public int[] destinations() {
    return destinations.clone();
  }

  @Override
  Communicator withMembers(Members same) {
    return new GraphCommunicator(same, sources, destinations);
  }
}
