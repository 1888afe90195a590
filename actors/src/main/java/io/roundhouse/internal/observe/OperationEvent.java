package io.roundhouse.internal.observe;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import org.jspecify.annotations.Nullable;

/** A request, from its call to its end. */
@Name("io.roundhouse.Operation")
@Label("Operation")
public final class OperationEvent extends RankEvent {
  @Label("Call")
  String call = "";

  @Label("Failure")
  @Nullable String failure;

  @Label("Bytes")
  @Description("A message's size, or that of a collective's larger buffer")
  long bytes;

  @Label("Matched")
  @Description("The message that a receive or probe with a wildcard has found")
  @Nullable String matched;

  @Label("Message")
  @Description("The same for a send and its receive: communicator, source, destination and tag")
  @Nullable String message;

  @Label("Sends")
  boolean sends;

  public static OperationEvent begin(int rank, String call) {
    OperationEvent event = new OperationEvent();
    event.rank = rank;
    event.call = call;
    event.begin();
    return event;
  }

  public void carries(long size) {
    bytes = size;
  }

  /** The ranks are those in the communicator. */
  public void isEndOf(long context, int source, int destination, long tag, boolean sending) {
    message = Long.toHexString(context) + "/" + source + "/" + destination + "/" + tag;
    sends = sending;
  }

  public void hasMatched(int source, int tag) {
    matched = "rank " + source + ", tag " + tag;
  }

  public void finish(@Nullable Throwable cause) {
    failure = cause == null ? null : cause.toString();
    commit();
  }
}
