package io.roundhouse.internal.schedules.planner;

import io.roundhouse.internal.schedules.Counts;
import io.roundhouse.internal.schedules.Neighbourhood;
import io.roundhouse.internal.schedules.Shape;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;

/** What a shape must meet to be planned for one rank of a communicator. */
record ShapeRules(Shape shape, int rank, int size) {
  void check() {
    requireMember("Rank", rank);
    requireMember("Root", shape.root());
    switch (shape.operation()) {
      case BARRIER, BROADCAST, ALLREDUCE, SCAN, EXCLUSIVE_SCAN -> {}
      case REDUCE -> requireInPlaceOnlyAtRoot();
      case GATHER, SCATTER -> {
        requireInPlaceOnlyAtRoot();
        requireAddressable(size);
      }
      case GATHERV -> checkRooted(shape.receives());
      case SCATTERV -> checkRooted(shape.sends());
      case ALLGATHER, ALLTOALL, REDUCE_SCATTER_BLOCK -> requireAddressable(size);
      case ALLGATHERV, REDUCE_SCATTER -> requireOneEach(shape.receives(), size, "ranks");
      case ALLTOALLV, ALLTOALLW -> {
        requireOneEach(shape.sends(), size, "ranks");
        requireOneEach(shape.receives(), size, "ranks");
        requireSameToSelf(shape.sends().get(rank), shape.receives().get(rank));
      }
      case NEIGHBOUR_ALLGATHER, NEIGHBOUR_ALLTOALL ->
          checkNeighbours(_ -> shape.count(), _ -> shape.count());
      case NEIGHBOUR_ALLGATHERV -> {
        requireOneEach(shape.receives(), shape.neighbourhood().sources().size(), "sources");
        checkNeighbours(_ -> shape.count(), shape.receives()::get);
      }
      case NEIGHBOUR_ALLTOALLV, NEIGHBOUR_ALLTOALLW -> {
        requireOneEach(shape.sends(), shape.neighbourhood().destinations().size(), "destinations");
        requireOneEach(shape.receives(), shape.neighbourhood().sources().size(), "sources");
        checkNeighbours(shape.sends()::get, shape.receives()::get);
      }
    }
  }

  private void checkRooted(Counts counts) {
    requireInPlaceOnlyAtRoot();
    if (rank == shape.root()) {
      requireOneEach(counts, size, "ranks");
      if (!shape.inPlace() && shape.count() != counts.get(rank)) {
        throw new IllegalArgumentException(
            "The root's own block has %d units, but the counts give it %d"
                .formatted(shape.count(), counts.get(rank)));
      }
    }
  }

  private void checkNeighbours(IntToLongFunction sendCount, IntToLongFunction receiveCount) {
    Neighbourhood neighbours = shape.neighbourhood();
    Stream.concat(neighbours.sources().stream(), neighbours.destinations().stream())
        .filter(peer -> peer != Neighbourhood.NONE)
        .forEach(peer -> requireMember("Neighbour", peer));
    requireAddressable(Math.max(neighbours.sources().size(), neighbours.destinations().size()));
    List<Integer> sent = neighbours.blocksTo(rank);
    List<Integer> received = neighbours.blocksFrom(rank);
    if (sent.size() != received.size()) {
      throw new IllegalArgumentException(
          "Rank %d sends itself %d blocks, but receives %d from itself"
              .formatted(rank, sent.size(), received.size()));
    }
    for (int index = 0; index < sent.size(); index++) {
      requireSameToSelf(
          sendCount.applyAsLong(sent.get(index)), receiveCount.applyAsLong(received.get(index)));
    }
  }

  private void requireSameToSelf(long sent, long received) {
    if (sent != received) {
      throw new IllegalArgumentException(
          "Rank %d sends itself %d units, but receives %d from itself"
              .formatted(rank, sent, received));
    }
  }

  private void requireInPlaceOnlyAtRoot() {
    if (shape.inPlace() && rank != shape.root()) {
      throw new IllegalArgumentException(
          "Only the root, rank %d, can call %s in place, not rank %d"
              .formatted(shape.root(), shape.operation().key(), rank));
    }
  }

  private void requireAddressable(int blocks) {
    if (blocks > 0 && shape.bytes() > Long.MAX_VALUE / blocks) {
      throw new IllegalArgumentException(
          blocks + " blocks of " + shape.bytes() + " bytes reach 2^63 bytes");
    }
  }

  private void requireMember(String role, int member) {
    if (member < 0 || member >= size) {
      throw new IllegalArgumentException(
          "%s %d is not among the ranks 0 to %d".formatted(role, member, size - 1));
    }
  }

  private static void requireOneEach(Counts counts, int wanted, String peers) {
    if (counts.size() != wanted) {
      throw new IllegalArgumentException(
          "There are %d counts for %d %s".formatted(counts.size(), wanted, peers));
    }
  }
}
