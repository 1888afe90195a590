package io.roundhouse.internal.objects;

import io.roundhouse.ElementType;
import io.roundhouse.internal.call.Members;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Views;
import io.roundhouse.internal.operation.Plan;
import io.roundhouse.internal.operation.Sequel;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/**
 * Sends bytes to ranks that do not know of it. The rounds of a dissemination barrier carry a notice
 * of each message to its destination, so no rank needs a link but to those of the barrier and to
 * its partners.
 */
public final class SparseExchange {
  private record Notice(int source, int destination, long bytes) {
    static final int WORDS = 3;
  }

  private final ObjectCall call;
  private final int rank;
  private final int size;
  private final NavigableMap<Integer, byte[]> outgoing;

  /** The notices that are with this rank, on their way or at their destination. */
  private final List<Notice> held = new ArrayList<>();

  public SparseExchange(
      ObjectCall call, Members members, NavigableMap<Integer, byte[]> byDestination) {
    this.call = call;
    rank = members.rank();
    size = members.size();
    outgoing = byDestination;
    byte[] own = outgoing.remove(rank);
    if (own != null) {
      call.values.put(rank, own);
    }
    outgoing.forEach((destination, bytes) -> held.add(new Notice(rank, destination, bytes.length)));
  }

  public Plan plan() {
    return size == 1 ? deliver(new long[0]) : hop(1);
  }

  /**
   * Passes on the notices whose remaining way has this bit: first how many they are, then the
   * notices.
   */
  private Plan hop(int distance) {
    int ahead = (rank + distance) % size;
    int behind = Math.floorMod(rank - distance, size);
    Predicate<Notice> leaves =
        notice -> (Math.floorMod(notice.destination - rank, size) & distance) != 0;
    long[] out =
        held.stream()
            .filter(leaves)
            .flatMapToLong(it -> LongStream.of(it.source, it.destination, it.bytes))
            .toArray();
    held.removeIf(leaves);

    long[] coming = new long[1];
    return swap(ahead, new long[] {out.length}, behind, coming)
        .followedBy(
            (_, counted) -> {
              long[] in = new long[Math.toIntExact(coming[0])];
              counted.proceed(
                  swap(ahead, out, behind, in)
                      .followedBy((_, swapped) -> afterHop(distance, in, swapped)));
            });
  }

  private void afterHop(int distance, long[] arrived, Sequel.Answer answer) {
    for (int at = 0; at < arrived.length; at += Notice.WORDS) {
      held.add(new Notice((int) arrived[at], (int) arrived[at + 1], arrived[at + 2]));
    }
    if (2 * distance < size) {
      answer.proceed(hop(2 * distance));
      return;
    }
    long[] sizes = held.stream().mapToLong(Notice::bytes).toArray();
    call.proceedIfAllowed(sizes, i -> held.get(i).source, () -> deliver(sizes), answer);
  }

  /** An empty array is not sent. */
  private Plan swap(int ahead, long[] out, int behind, long[] in) {
    List<Step.Transfer> transfers = new ArrayList<>();
    if (out.length > 0) {
      transfers.add(new Step.Send(ahead, new Range(Region.INPUT, 0, out.length)));
    }
    if (in.length > 0) {
      transfers.add(new Step.Receive(behind, new Range(Region.OUTPUT, 0, in.length)));
    }
    return call.plan(transfers, Contiguous.of(out), Contiguous.of(in));
  }

  private Plan deliver(long[] sizes) {
    List<Step.Transfer> transfers = new ArrayList<>();
    long sent = 0;
    for (Map.Entry<Integer, byte[]> message : outgoing.entrySet()) {
      transfers.add(
          new Step.Send(
              message.getKey(), new Range(Region.INPUT, sent, message.getValue().length)));
      sent += message.getValue().length;
    }
    long received = 0;
    for (Notice notice : held) {
      transfers.add(
          new Step.Receive(notice.source, new Range(Region.OUTPUT, received, notice.bytes)));
      received += notice.bytes;
    }
    return call.plan(
        transfers,
        Views.ofRows(outgoing.values().toArray(new byte[0][]), ElementType.BYTE),
        call.room(sizes, i -> held.get(i).source));
  }
}
