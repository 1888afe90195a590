package io.roundhouse;

import static io.roundhouse.Clusters.pattern;
import static io.roundhouse.Communicator.ANY_SOURCE;
import static io.roundhouse.Communicator.ANY_TAG;
import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.Case.Spec;
import io.roundhouse.internal.schedules.Digest;
import io.roundhouse.internal.schedules.Operation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** One rank's part in a batch of random operations, of which all ranks draw the same. */
final class ChaosRound {
  /** These end by themselves, whoever dies. */
  final List<Watched> bounded = new ArrayList<>();

  /** Receives from any source, which outwait a dead sender until they are revoked. */
  final List<Watched> wildcards = new ArrayList<>();

  private final Communicator team;
  private final Communicator graph;
  private final SplittableRandom shared;

  /** Null unless this rank sets time limits. */
  private final SplittableRandom limits;

  private final int sizeBits;
  private final int streamDistance;
  private final List<Runnable> lateReceives = new ArrayList<>();
  private int tag;

  ChaosRound(ChaosPlan plan, int attempt, Communicator team, Communicator graph) {
    this.team = team;
    this.graph = graph;
    shared = new SplittableRandom(Digest.of(plan.seed(), attempt));
    limits =
        plan.limitsTime() && attempt < 3
            ? new SplittableRandom(Digest.of(plan.seed(), attempt, team.rank()))
            : null;
    sizeBits = plan.leastSettings() ? 10 : plan.tiny() ? 12 : 16;
    streamDistance = shared.nextInt(team.size());
  }

  void startOne() {
    int count = shared.nextInt(1 << shared.nextInt(sizeBits));
    switch (shared.nextInt(6)) {
      // On the team each rank has one sender, so that order alone decides what a receive gets.
      case 0 -> message(team, streamDistance, 4 * count, shared.nextBoolean(), false);
      case 1 -> message(graph, shared.nextInt(team.size()), 4 * count, false, true);
      case 2 -> {
        ObjectCase call = ObjectCase.start(graph, shared, 4 * count, tag++);
        bounded.add(new Watched("objects." + call.name(), call.request(), List.of(), call::check));
      }
      case 3 -> among();
      default -> collective(count);
    }
  }

  /** Closes a communicator under a collective, and under sends that nobody receives. */
  List<Request<Void>> closeWithTraffic(Communicator side) {
    int next = (side.rank() + 1) % side.size();
    List<Request<Void>> sends =
        List.of(
            side.send(Buffer.of(new int[1]), next, 0),
            side.send(Buffer.of(new int[3000]), next, 1));
    Case<Request<Void>> call =
        new Case<>(side, side, new Spec(Operation.ALLREDUCE, 100, 0, false, false));
    bounded.add(
        new Watched(
            "allreduce on a closed communicator", call.handle, call.buffers(), call::check));
    side.close();
    return sends;
  }

  void postLateReceives() {
    lateReceives.reversed().forEach(Runnable::run);
  }

  /** Some of the team make a communicator, often with the arguments of an earlier call. */
  private void among() {
    int first = shared.nextInt(team.size());
    int[] members =
        IntStream.range(0, shared.nextInt(team.size()) + 1)
            .map(i -> (first + i) % team.size())
            .toArray();
    int label = tag++;
    if (Arrays.stream(members).anyMatch(member -> member == team.rank())) {
      Request<Integer> sum =
          limited(team.among(members, 0))
              .thenCompose(
                  made -> {
                    try (made) {
                      return made.allreduce(label, Reduction.SUM);
                    }
                  });
      bounded.add(
          new Watched(
              "among " + label,
              sum,
              List.of(),
              () -> assertThat(sum.join()).isEqualTo(label * members.length)));
    }
  }

  /** What has timed out leaves others waiting, so it revokes the round. */
  private <T> Request<T> limited(Request<T> request) {
    if (limits != null && limits.nextInt(4) == 0) {
      var _ =
          request
              .orTimeout(Duration.ofNanos(1L << limits.nextInt(10, 32)))
              .whenComplete(
                  (_, failure) -> {
                    if (failure != null) {
                      graph.revoke();
                      team.revoke();
                    }
                  });
    }
    return request;
  }

  private void collective(int count) {
    Spec spec =
        new Spec(
            Operation.values()[shared.nextInt(Operation.values().length)],
            count,
            shared.nextInt(team.size()),
            shared.nextBoolean(),
            shared.nextBoolean());
    Case<Request<Void>> call = new Case<>(graph, graph, spec);
    bounded.add(new Watched(spec.toString(), limited(call.handle), call.buffers(), call::check));
  }

  private void message(Communicator on, int distance, int count, boolean anyTag, boolean late) {
    int label = tag++;
    int to = (on.rank() + distance) % on.size();
    int from = (on.rank() + on.size() - distance) % on.size();
    boolean anySource = shared.nextBoolean();
    Runnable receive = () -> receive(on, new Status(from, label, count), anySource, anyTag);
    // A wildcard that waits fails once no other rank is left, and would strand a send to itself.
    boolean followsSend = anySource && to == on.rank();
    if (late) {
      lateReceives.add(receive);
    } else if (!followsSend) {
      receive.run();
    }
    Buffer data = Mirror.source(on, pattern(count, on.rank() + label));
    Request<Void> send = on.send(data, to, label);
    // On the team, a message that is withdrawn would shift the later ones.
    bounded.add(
        new Watched(
            "send " + label, on.equals(graph) ? limited(send) : send, List.of(data), () -> {}));
    if (followsSend && !late) {
      receive.run();
    }
    if (anySource) {
      // It follows the message, so its failure tells the receiver that it has to revoke.
      int trailer = tag++;
      for (Request<?> request :
          List.of(
              graph.send(Buffer.empty(), to, trailer),
              graph.receive(Buffer.empty(), from, trailer))) {
        bounded.add(new Watched("trailer " + trailer, request, List.of(), () -> {}));
      }
    }
  }

  private void receive(Communicator on, Status expected, boolean anySource, boolean anyTag) {
    int[] into = new int[(int) expected.count()];
    Mirror mirror = Mirror.of(on, Buffer.of(into));
    Request<Status> request =
        on.receive(
            mirror.buffer(),
            anySource ? ANY_SOURCE : expected.source(),
            anyTag ? ANY_TAG : expected.tag());
    Runnable check =
        () -> {
          mirror.finish();
          assertThat(request.join()).isEqualTo(expected);
          assertThat(
                  Arrays.mismatch(into, pattern(into.length, expected.source() + expected.tag())))
              .as("first wrong element of %s", expected)
              .isEqualTo(-1);
        };
    (anySource ? wildcards : bounded)
        .add(new Watched(expected.toString(), request, List.of(mirror.buffer()), check));
  }
}
