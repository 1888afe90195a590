package io.roundhouse.internal.cli.trace;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Pairs sends with their receives. Messages of one sender and tag match in the order of the calls.
 * A recording loses its oldest events first, so the two lists are lined up at their ends.
 */
final class Arrows {
  /** A slice where the timeline has put it. */
  record Place(int rank, int thread, long startNanos, long endNanos) {}

  record Arrow(Place from, Place to) {}

  private final Map<Slice.End, List<Place>> places = new HashMap<>();

  /** Call it for each rank in the order of its calls. */
  void add(Slice.End end, Place place) {
    places.computeIfAbsent(end, _ -> new ArrayList<>()).add(place);
  }

  List<Arrow> all() {
    List<Arrow> arrows = new ArrayList<>();
    places.forEach(
        (end, sends) -> {
          if (end.sends()) {
            arrows.addAll(
                pair(sends, places.getOrDefault(new Slice.End(end.message(), false), List.of())));
          }
        });
    return arrows;
  }

  /** Sends that began after the last receive had ended were never received. */
  private static List<Arrow> pair(List<Place> sends, List<Place> receives) {
    long lastEnd = receives.stream().mapToLong(Place::endNanos).max().orElse(Long.MIN_VALUE);
    int sent =
        (int)
            Math.max(
                Math.min(sends.size(), receives.size()),
                sends.stream().filter(send -> send.startNanos <= lastEnd).count());
    return IntStream.rangeClosed(1, Math.min(sent, receives.size()))
        .mapToObj(back -> new Arrow(sends.get(sent - back), receives.get(receives.size() - back)))
        .toList();
  }
}
