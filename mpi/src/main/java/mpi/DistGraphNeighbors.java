package mpi;

import io.roundhouse.Codec;
import io.roundhouse.Communicator;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A rank's own edges in a distributed graph. Without weights, each weighs 1. */
public final class DistGraphNeighbors {
  private record Edge(int from, int to, int weight) implements Serializable {}

  final int[] sources;
  final int[] destinations;
  private final int @Nullable [] sourceWeights;
  private final int @Nullable [] destinationWeights;

  DistGraphNeighbors(
      int[] sources,
      int @Nullable [] sourceWeights,
      int[] destinations,
      int @Nullable [] destinationWeights) {
    this.sources = sources.clone();
    this.destinations = destinations.clone();
    this.sourceWeights =
        sourceWeights == null ? null : Blocks.firstOf("weights", sourceWeights, sources.length);
    this.destinationWeights =
        destinationWeights == null
            ? null
            : Blocks.firstOf("weights", destinationWeights, destinations.length);
  }

  /** A collective, which brings each edge to its two ends. */
  static DistGraphNeighbors collect(
      Communicator communicator,
      int[] sources,
      int[] degrees,
      int[] destinations,
      int @Nullable [] weights) {
    int total = Arrays.stream(Blocks.firstOf("degrees", degrees, sources.length)).sum();
    Blocks.requireLength("destinations", destinations.length, total);
    Blocks.requireLength("weights", weights == null ? total : weights.length, total);
    Map<Integer, List<Edge>> byEnd = new HashMap<>();
    for (int i = 0, next = 0; i < sources.length; i++) {
      for (int end = next + degrees[i]; next < end; next++) {
        Edge edge = new Edge(sources[i], destinations[next], weights == null ? 1 : weights[next]);
        IntStream.of(edge.from, edge.to)
            .distinct()
            .forEach(rank -> byEnd.computeIfAbsent(rank, _ -> new ArrayList<>()).add(edge));
      }
    }
    Map<Integer, Edge[]> parcels = new HashMap<>();
    byEnd.forEach((rank, edges) -> parcels.put(rank, edges.toArray(new Edge[0])));
    List<Edge> own =
        Waiting.join(communicator.objects(Codec.serializable(Edge[].class)).exchange(parcels))
            .values()
            .stream()
            .flatMap(Arrays::stream)
            .toList();
    List<Edge> in = own.stream().filter(edge -> edge.to == communicator.rank()).toList();
    List<Edge> out = own.stream().filter(edge -> edge.from == communicator.rank()).toList();
    return new DistGraphNeighbors(
        in.stream().mapToInt(Edge::from).toArray(),
            weights == null ? null : in.stream().mapToInt(Edge::weight).toArray(),
        out.stream().mapToInt(Edge::to).toArray(),
            weights == null ? null : out.stream().mapToInt(Edge::weight).toArray());
  }

  public int getInDegree() {
    return sources.length;
  }

  public int getOutDegree() {
    return destinations.length;
  }

  public boolean isWeighted() {
    return sourceWeights != null;
  }

  public int getSource(int i) {
    return sources[i];
  }

  public int getSourceWeight(int i) {
    return sourceWeights == null ? 1 : sourceWeights[i];
  }

  public int getDestination(int i) {
    return destinations[i];
  }

  public int getDestinationWeight(int i) {
    return destinationWeights == null ? 1 : destinationWeights[i];
  }
}
