package io.roundhouse.internal.observe;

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

  public static OperationEvent begin(int rank, String call) {
    OperationEvent event = new OperationEvent();
    event.rank = rank;
    event.call = call;
    event.begin();
    return event;
  }

  public void finish(@Nullable Throwable cause) {
    failure = cause == null ? null : cause.toString();
    commit();
  }
}
