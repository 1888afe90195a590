package io.roundhouse.internal.messaging;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.request.FailedRanks;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.NoticeFrame;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Brings a notice to many ranks over few links. The ranks are cut into a few parts, and the first
 * of each passes it on to the rest in the same way. If that one does not confirm it, the next takes
 * over.
 */
public final class RelayActor extends LoopActor<RelayActor.Command> {
  /** A rank tells so many others itself. */
  public static final int PARTS = 8;

  private static final Duration PATIENCE = Duration.ofMillis(500);

  private static final int MOST_WAYS_BACK = 1024;

  /** The relay actor's protocol. */
  public sealed interface Command {}

  /** Brings a revocation, a query or an abort to these ranks. */
  public record Spread(BitSet ranks, Notice notice) implements Command {}

  /**
   * A peer has sent a relay, a confirmation, a query or an answer. An answer may be this rank's.
   */
  public record Heard(int peer, Notice notice) implements Command {}

  /** Tells the link actor once all is confirmed, for this rank is closing. */
  public record Finish() implements Command {}

  private record Overdue(long id) implements Command {}

  /**
   * What the relay actor works with.
   *
   * @param later runs a task after {@link #PATIENCE}
   */
  public record Wiring(
      int rank,
      int maxFrameBytes,
      FailedRanks failed,
      ActorRef<Command> self,
      ActorRef<LinkActor.Command> links,
      ActorRef<Observation> watchdog,
      Executor later) {
    public static Wiring of(Messaging at, Traffic.Wiring rank) {
      return new Wiring(
          rank.topology().rank(),
          rank.topology().maxFrameBytes(),
          rank.requests().failedRanks,
          at.relays(),
          at.links(),
          at.watchdog(),
          CompletableFuture.delayedExecutor(
              PATIENCE.toMillis(), TimeUnit.MILLISECONDS, Runnable::run));
    }
  }

  private record Unconfirmed(List<Integer> rest, Notice notice) {}

  private record QueryKey(int asker, long id) {}

  private final Wiring wiring;
  private final Map<Long, Unconfirmed> unconfirmed = new HashMap<>();

  /** From whom each of the latest queries came. */
  private final SequencedMap<QueryKey, Integer> waysBack = new LinkedHashMap<>();

  private long relays;
  private boolean finishing;
  private boolean finished;

  public RelayActor(Wiring wiring, Consumer<Throwable> faults) {
    super(faults);
    this.wiring = wiring;
  }

  @Override
  public void onMessage(Command command) {
    if (command instanceof Spread(BitSet ranks, Notice notice)) {
      spread(ranks, notice);
    } else if (command instanceof Heard(int peer, Notice notice)) {
      onHeard(peer, notice);
    } else if (command instanceof Overdue(long id)) {
      Unconfirmed part = unconfirmed.remove(id);
      if (part != null) {
        delegate(part.rest, part.notice);
      }
    }
    finishing |= command instanceof Finish;
    if (finishing && !finished && unconfirmed.isEmpty()) {
      finished = true;
      wiring.links.tell(new LinkActor.AllTold());
    }
  }

  private void onHeard(int peer, Notice notice) {
    if (notice instanceof Notice.Relay relay) {
      spread(relay.ranks(), relay.notice());
      // A rank that is about to go leaves it to its sender to make sure.
      if (!finished) {
        tell(peer, new Notice.Relayed(relay.id()));
      }
    } else if (notice instanceof Notice.Relayed(long id)) {
      unconfirmed.remove(id);
    } else if (notice instanceof Notice.Query query) {
      waysBack.putIfAbsent(new QueryKey(query.asker(), query.id()), peer);
      if (waysBack.size() > MOST_WAYS_BACK) {
        waysBack.pollFirstEntry();
      }
    } else if (notice instanceof Notice.Answer answer) {
      answer(answer);
    }
  }

  private void spread(BitSet ranks, Notice notice) {
    // From this rank onwards, so that different senders use different ranks.
    List<Integer> all =
        IntStream.concat(
                ranks.stream().filter(it -> it > wiring.rank),
                ranks.stream().filter(it -> it < wiring.rank))
            .boxed()
            .toList();
    long parts = Math.min(PARTS, all.size());
    for (long part = 0; part < parts; part++) {
      delegate(
          all.subList((int) (all.size() * part / parts), (int) (all.size() * (part + 1) / parts)),
          notice);
    }
  }

  /** It goes back the way that its query came. */
  private void answer(Notice.Answer answer) {
    Integer next = waysBack.get(new QueryKey(answer.asker(), answer.id()));
    if (answer.asker() == wiring.rank) {
      wiring.watchdog.tell(new Observation.Answered(answer));
    } else if (next != null) {
      tell(next, answer);
    }
  }

  private void delegate(List<Integer> part, Notice notice) {
    BitSet rest = new BitSet();
    part.forEach(rest::set);
    for (int i = 0; i < part.size(); i++) {
      int peer = part.get(i);
      rest.clear(peer);
      if (wiring.failed.get().get(peer)) {
        if (notice instanceof Notice.Query query) {
          answer(
              new Notice.Answer(
                  query.id(), query.asker(), peer, Notice.Answer.State.LEFT, false, ""));
        }
      } else if (rest.isEmpty() || !NoticeFrame.fitsRelay(rest, wiring.maxFrameBytes)) {
        tell(peer, notice);
      } else {
        long id = relays++;
        unconfirmed.put(id, new Unconfirmed(part.subList(i + 1, part.size()), notice));
        wiring.later.execute(() -> wiring.self.tell(new Overdue(id)));
        tell(peer, new Notice.Relay(id, rest, notice));
        return;
      }
    }
  }

  private void tell(int peer, Notice notice) {
    wiring.links.tell(new LinkActor.Tell(peer, notice));
  }
}
