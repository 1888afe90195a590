package io.roundhouse.internal.matching;

import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.Signature;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds disagreements on a collective in which no message meets a receive. A message that has to be
 * stored is compared with this rank's call. And a call that has waited since the last sweep shows
 * its signature to the ranks that it waits for: if they all agreed, it would not be stuck.
 */
final class Mismatches {
  private static final int MOST_INQUIRIES_PER_SWEEP = 64;

  private record Key(long context, long sequence) {}

  private record Waiting(Group group, Call call, Set<Peer> peers) {}

  private final Peers peers;
  private final Receiver receiver;
  private final Revocations revocations;
  private final Groups groups;
  private Map<Key, Waiting> waiting = new HashMap<>();

  Mismatches(Peers peers, Receiver receiver, Revocations revocations, Groups groups) {
    this.groups = groups;
    this.peers = peers;
    this.receiver = receiver;
    this.revocations = revocations;
  }

  void onRound(Group group, long sequence, Call call) {
    Envelope early = receiver.storedCollective(group.context(), sequence);
    if (early != null && early.signature() != null) {
      compare(group, sequence, call, early.source(), early.signature());
    }
  }

  void onUnexpected(Envelope envelope) {
    if (envelope.signature() != null) {
      onPeerCalled(envelope.context(), envelope.tag(), envelope.source(), envelope.signature());
    }
  }

  void onPeerCalled(long context, long sequence, int source, Signature theirs) {
    Group group = groups.find(context);
    Call call = group == null ? null : group.history().find(sequence);
    if (group != null && call != null) {
      compare(group, sequence, call, source, theirs);
      return;
    }
    Waiting stuck = waiting.get(new Key(context, sequence));
    if (stuck != null) {
      compare(stuck.group(), sequence, stuck.call(), source, theirs);
    }
  }

  void sweep() {
    List<Inbound> receives = receiver.waitingCollectives();
    Map<Key, Waiting> before = waiting;
    waiting = new LinkedHashMap<>();
    for (Inbound receive : receives) {
      note(receive.group, receive.tag, receive.call, receive.source);
    }
    for (Peer peer : peers.known()) {
      for (Outbound send : peer.offered.values()) {
        note(send.group, send.tag, send.call, send.destination);
      }
    }
    waiting.entrySet().stream()
        .filter(entry -> before.containsKey(entry.getKey()))
        .limit(MOST_INQUIRIES_PER_SWEEP)
        .forEach(entry -> inquire(entry.getKey(), entry.getValue()));
  }

  private void note(Group group, long sequence, @Nullable Call call, int member) {
    if (call != null) {
      waiting
          .computeIfAbsent(
              new Key(group.context(), sequence), _ -> new Waiting(group, call, new HashSet<>()))
          .peers()
          .add(peers.get(group.worldRank(member)));
    }
  }

  private static void inquire(Key key, Waiting stuck) {
    Notice inquiry =
        new Notice.Inquiry(
            key.context(), key.sequence(), stuck.group().rank(), stuck.call().signature());
    stuck.peers().forEach(peer -> peer.tell(inquiry));
  }

  private void compare(Group group, long sequence, Call mine, int source, Signature theirs) {
    if (!mine.signature().agreesWith(theirs)) {
      Fault fault = Fault.of(Fault.Kind.MISMATCH, mine.describeMismatch(source, theirs));
      revocations.announce(group, sequence, fault);
    }
  }
}
