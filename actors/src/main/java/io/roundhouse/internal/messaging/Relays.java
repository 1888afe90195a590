package io.roundhouse.internal.messaging;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.traffic.Contacts;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.NoticeFrame;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import org.agrona.concurrent.NanoClock;

/**
 * Brings a notice to many ranks over few links. The ranks are cut into a few parts, and the first
 * of each passes it on to the rest in the same way. If that one does not confirm it, the next takes
 * over.
 */
final class Relays {
  private static final int PARTS = 8;
  private static final long PATIENCE_NANOS = Duration.ofMillis(500).toNanos();
  private static final int MOST_WAYS_BACK = 1024;

  @SuppressWarnings("ArrayRecordComponent") // Nothing writes or compares it.
  private record Unconfirmed(int[] rest, Notice notice, long sinceNanos) {}

  private record QueryKey(int asker, long id) {}

  private final int rank;
  private final int maxFrameBytes;
  private final Contacts contacts;
  private final ActorRef<Observation> watchdog;
  private final NanoClock clock;
  private final Map<Long, Unconfirmed> unconfirmed = new HashMap<>();

  /** From whom each of the latest queries came. */
  private final SequencedMap<QueryKey, Integer> waysBack = new LinkedHashMap<>();

  private long relays;

  Relays(Contacts contacts, MessagingActor.Wiring wiring) {
    this.contacts = contacts;
    rank = wiring.topology().rank();
    maxFrameBytes = wiring.topology().maxFrameBytes();
    watchdog = wiring.watchdog();
    clock = wiring.clock();
  }

  void spread(BitSet ranks, Notice notice) {
    // From this rank onwards, so that different senders use different ranks.
    int[] all =
        IntStream.concat(
                ranks.stream().filter(it -> it > rank), ranks.stream().filter(it -> it < rank))
            .toArray();
    long parts = Math.min(PARTS, all.length);
    for (long part = 0; part < parts; part++) {
      delegate(
          Arrays.copyOfRange(
              all, (int) (all.length * part / parts), (int) (all.length * (part + 1) / parts)),
          notice);
    }
  }

  /** The caller acts on the notice itself first. */
  void onRelay(Peer from, Notice.Relay relay) {
    spread(relay.ranks(), relay.notice());
    from.tell(new Notice.Relayed(relay.id()));
  }

  void onRelayed(long id) {
    unconfirmed.remove(id);
  }

  void onQuery(int from, Notice.Query query) {
    waysBack.putIfAbsent(new QueryKey(query.asker(), query.id()), from);
    if (waysBack.size() > MOST_WAYS_BACK) {
      waysBack.pollFirstEntry();
    }
  }

  void answer(Notice.Answer answer) {
    Integer next = waysBack.get(new QueryKey(answer.asker(), answer.id()));
    if (answer.asker() == rank) {
      watchdog.tell(new Observation.Answered(answer));
    } else if (next != null) {
      contacts.get(next).peer.tell(answer);
    }
  }

  void onTick() {
    for (long id : List.copyOf(unconfirmed.keySet())) {
      Unconfirmed part = Objects.requireNonNull(unconfirmed.get(id));
      if (clock.nanoTime() - part.sinceNanos >= PATIENCE_NANOS) {
        unconfirmed.remove(id);
        delegate(part.rest, part.notice);
      }
    }
  }

  boolean isIdle() {
    return unconfirmed.isEmpty();
  }

  private void delegate(int[] part, Notice notice) {
    BitSet rest = new BitSet();
    Arrays.stream(part).forEach(rest::set);
    for (int i = 0; i < part.length; i++) {
      rest.clear(part[i]);
      Peer peer = contacts.get(part[i]).peer;
      if (peer.departure() != null) {
        if (notice instanceof Notice.Query query) {
          answer(
              new Notice.Answer(
                  query.id(), query.asker(), peer.rank, Notice.Answer.State.LEFT, false, ""));
        }
      } else if (rest.isEmpty() || !NoticeFrame.fitsRelay(rest, maxFrameBytes)) {
        peer.tell(notice);
      } else {
        unconfirmed.put(
            relays,
            new Unconfirmed(
                Arrays.copyOfRange(part, i + 1, part.length), notice, clock.nanoTime()));
        peer.tell(new Notice.Relay(relays++, rest, notice));
        return;
      }
    }
  }
}
