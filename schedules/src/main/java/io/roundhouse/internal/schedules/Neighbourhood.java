package io.roundhouse.internal.schedules;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One rank's peers in a neighbour collective. A rank may be listed many times, and may be the
 * caller. The k-th send to a rank meets that rank's k-th receive from the sender.
 *
 * @param sources where each receive block comes from
 * @param destinations where each send block goes, in the order of sending
 * @param receiveOrder the indexes of the sources, in the order of receiving
 */
public record Neighbourhood(
    List<Integer> sources, List<Integer> destinations, List<Integer> receiveOrder) {
  /** No rank: the block keeps its place, but is neither sent nor written. */
  public static final int NONE = -1;

  public Neighbourhood {
    sources = ranks(sources);
    destinations = ranks(destinations);
    receiveOrder = List.copyOf(receiveOrder);
    if (!receiveOrder.stream().sorted().toList().equals(indexes(sources.size()))) {
      throw new IllegalArgumentException(
          "The receive order %s does not name each of %d sources once"
              .formatted(receiveOrder, sources.size()));
    }
  }

  /** Receives in the order of the sources. */
  public static Neighbourhood graph(int[] sources, int[] destinations) {
    return new Neighbourhood(boxed(sources), boxed(destinations), indexes(sources.length));
  }

  /**
   * Neighbours 2k and 2k + 1 lie on opposite sides. What is sent towards one side lands in the
   * peer's block of the other side, even where one rank is on both.
   */
  public static Neighbourhood opposing(int[] neighbours) {
    if (neighbours.length % 2 != 0) {
      throw new IllegalArgumentException(
          "Opposite neighbours come in pairs, but there are " + neighbours.length);
    }
    List<Integer> ranks = boxed(neighbours);
    return new Neighbourhood(
        ranks, ranks, IntStream.range(0, neighbours.length).mapToObj(side -> side ^ 1).toList());
  }

  /** The send blocks that go to a rank, in the order of sending. */
  public List<Integer> blocksTo(int rank) {
    return indexes(destinations.size()).stream()
        .filter(block -> destinations.get(block) == rank)
        .toList();
  }

  /** The receive blocks that come from a rank, in the order of receiving. */
  public List<Integer> blocksFrom(int rank) {
    return receiveOrder.stream().filter(block -> sources.get(block) == rank).toList();
  }

  private static List<Integer> ranks(List<Integer> ranks) {
    for (int rank : ranks) {
      if (rank < NONE) {
        throw new IllegalArgumentException("A neighbour is a rank, or -1 for none, not " + rank);
      }
    }
    return List.copyOf(ranks);
  }

  private static List<Integer> boxed(int[] ranks) {
    return Arrays.stream(ranks).boxed().toList();
  }

  private static List<Integer> indexes(int count) {
    return IntStream.range(0, count).boxed().toList();
  }
}
