package io.roundhouse.internal.call;

import io.roundhouse.Message;
import io.roundhouse.Preview;
import io.roundhouse.Status;
import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.observe.OperationEvent;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.operation.Send;
import io.roundhouse.internal.operation.Transfer;
import io.roundhouse.internal.request.Promise;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts an operation into the flight recording, with what it has moved. Call it before that starts.
 */
final class Recording {
  private Recording() {}

  static void start(Run<?> run) {
    OperationEvent event = OperationEvent.begin(run.context.group.ownWorldRank(), run.toString());
    long bytes = Math.max(run.input.bytes(), run.output.bytes());
    finish(run, event, _ -> event.carries(bytes));
  }

  static void start(Transfer<?> transfer) {
    Group group = transfer.context.group;
    OperationEvent event = OperationEvent.begin(group.ownWorldRank(), transfer.toString());
    if (transfer instanceof Send send) {
      long bytes = send.data.bytes();
      finish(
          send,
          event,
          _ -> {
            event.carries(bytes);
            event.isEndOf(group.context(), group.rank(), send.member, send.tag, true);
          });
    } else {
      int width = transfer instanceof Receive<?> receive ? receive.target.type().bytes() : 0;
      finish(transfer, event, result -> describe(event, transfer, result, width));
    }
  }

  private static void finish(
      Promise<?> operation, OperationEvent event, Consumer<@Nullable Object> onResult) {
    operation.whenEnded(
        () -> {
          if (!operation.hasFailed()) {
            onResult.accept(operation.join());
          }
          event.finish(operation.failure());
        });
  }

  private static void describe(
      OperationEvent event, Transfer<?> wanted, @Nullable Object result, int width) {
    Status status =
        result instanceof Message message
            ? message.status()
            : result instanceof Preview preview
                ? preview.status()
                : (Status) Objects.requireNonNull(result);
    if (wanted.member == Entry.ANY || wanted.tag == Entry.ANY) {
      event.hasMatched(status.source(), status.tag());
    }
    if (wanted instanceof Receive) {
      event.carries(
          status.count()
              * (result instanceof Message message ? message.data().type().bytes() : width));
      event.isEndOf(
          wanted.context.id, status.source(), wanted.context.group.rank(), status.tag(), false);
    }
  }
}
