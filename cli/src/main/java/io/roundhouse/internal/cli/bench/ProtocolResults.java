package io.roundhouse.internal.cli.bench;

import io.roundhouse.internal.cli.bench.BufferRing.Reuse;
import io.roundhouse.internal.schedules.model.PipelineModel;
import io.roundhouse.internal.schedules.model.PipelineModel.Chunking;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code bench protocols} found. */
record ProtocolResults(List<Point> points, PipelineModel model, Chunking own) {
  /** Bandwidths are in MB/s. */
  record Point(Protocol protocol, Reuse reuse, int bytes, double measured, double predicted) {}

  /** The superpipeline's bandwidth over a rival's. */
  record Ratio(double value, Point rival) {}

  List<Protocol> protocols() {
    return points.stream().map(Point::protocol).distinct().toList();
  }

  List<Integer> sizes() {
    return points.stream().map(Point::bytes).distinct().toList();
  }

  List<Point> curve(Protocol protocol, Reuse reuse) {
    return points.stream().filter(it -> it.protocol.equals(protocol) && it.reuse == reuse).toList();
  }

  Optional<Ratio> overBest(Protocol.Kind rivals, Reuse reuse, int bytes) {
    return at(Protocol.Kind.SUPERPIPELINE, reuse, bytes)
        .flatMap(
            own -> at(rivals, reuse, bytes).map(it -> new Ratio(own.measured / it.measured, it)))
        .min(Comparator.comparingDouble(Ratio::value));
  }

  Optional<Ratio> worstAgainstFixed(Reuse reuse) {
    return sizes().stream()
        .flatMap(bytes -> overBest(Protocol.Kind.FIXED, reuse, bytes).stream())
        .min(Comparator.comparingDouble(Ratio::value));
  }

  /** Of the predicted bandwidth, as a share of the measured one. */
  double medianError(List<Protocol> protocols) {
    return Trial.median(
        points.stream()
            .filter(it -> protocols.contains(it.protocol))
            .mapToDouble(it -> Math.abs(it.predicted / it.measured - 1))
            .toArray());
  }

  private Stream<Point> at(Protocol.Kind kind, Reuse reuse, int bytes) {
    return points.stream()
        .filter(it -> it.protocol.kind() == kind && it.reuse == reuse && it.bytes == bytes);
  }
}
