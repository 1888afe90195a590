package io.roundhouse.internal.watchdog;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Wait;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Finds disagreements on a collective in which no message arrives. A call that has waited since the
 * last sweep shows its signature to the ranks that it waits for: if they all agreed, it would not
 * be stuck.
 */
final class Inquiries {
  private static final int MOST_PER_SWEEP = 64;

  private final ActorRef<MessagingActor.Command> messaging;
  private Map<CollectiveId, List<Wait>> waiting = Map.of();

  Inquiries(ActorRef<MessagingActor.Command> messaging) {
    this.messaging = messaging;
  }

  void sweep(List<Wait> waits) {
    Map<CollectiveId, List<Wait>> before = waiting;
    waiting = new LinkedHashMap<>();
    for (Wait wait : waits) {
      if (wait.call() != null) {
        waiting.computeIfAbsent(CollectiveId.of(wait), _ -> new ArrayList<>()).add(wait);
      }
    }
    int left = MOST_PER_SWEEP;
    for (Map.Entry<CollectiveId, List<Wait>> entry : waiting.entrySet()) {
      if (before.containsKey(entry.getKey()) && left-- > 0) {
        inquire(entry.getValue());
      }
    }
  }

  /** For an inquiry about a call that the messaging actor has forgotten, or has not seen yet. */
  void onInquiry(Notice.Inquiry inquiry) {
    List<Wait> stuck = waiting.get(new CollectiveId(inquiry.context(), inquiry.collective()));
    if (stuck != null) {
      Wait wait = stuck.getFirst();
      Fault fault =
          Objects.requireNonNull(wait.call()).mismatchWith(inquiry.source(), inquiry.signature());
      if (fault != null) {
        messaging.tell(new MessagingActor.Revoke(wait.group(), wait.tag(), fault));
      }
    }
  }

  private void inquire(List<Wait> stuck) {
    Wait any = stuck.getFirst();
    Group group = any.group();
    Notice inquiry =
        new Notice.Inquiry(
            group.context(),
            any.tag(),
            group.rank(),
            Objects.requireNonNull(any.call()).signature());
    stuck.stream()
        .mapToInt(Wait::member)
        .distinct()
        .forEach(
            member -> messaging.tell(new MessagingActor.Tell(group.worldRank(member), inquiry)));
  }
}
