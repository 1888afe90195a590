package io.roundhouse;

import io.roundhouse.internal.collective.Run;
import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.observe.OperationEvent;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Inbound;
import io.roundhouse.internal.transfer.Outbound;
import io.roundhouse.internal.transfer.Wanted;
import org.jspecify.annotations.Nullable;

/** Puts an operation into the flight recording, with what it has moved. */
final class Recording {
  private Recording() {}

  static void start(Promise<?> promise, Group group, Object operation) {
    OperationEvent event = OperationEvent.begin(group.ownWorldRank(), operation.toString());
    promise.whenEnded(
        () -> {
          Throwable failure = promise.failure();
          if (failure == null) {
            describe(event, group, operation, promise.join());
          }
          event.finish(failure);
        });
  }

  private static void describe(
      OperationEvent event, Group group, Object operation, @Nullable Object result) {
    Status status =
        switch (result) {
          case Status given -> given;
          case Message message -> message.status();
          case Preview preview -> preview.status();
          case null, default -> null;
        };
    if (operation instanceof Run run) {
      event.carries(Math.max(run.plan().input().bytes(), run.plan().output().bytes()));
    } else if (operation instanceof Outbound send) {
      event.carries(send.source().bytes());
      event.isEndOf(group.context(), group.rank(), send.member, send.tag, true);
    } else if (operation instanceof Wanted wanted && status != null) {
      if (wanted.member == Entry.ANY || wanted.tag == Entry.ANY) {
        event.hasMatched(status.source(), status.tag());
      }
      if (wanted instanceof Inbound receive) {
        event.carries(status.count() * receive.sink().target.type().bytes());
        event.isEndOf(group.context(), status.source(), group.rank(), status.tag(), false);
      }
    }
  }
}
