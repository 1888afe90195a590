package io.roundhouse.examples;

import io.roundhouse.Request;
import java.util.List;
import java.util.function.Supplier;

/** How an example's bulk communication runs. */
public enum Exchange {
  /** In the background, while the rank computes. */
  OVERLAPPED,
  /** To its end, before the rank computes. */
  BLOCKING,
  /** Not at all, to time the rest. The result is wrong. */
  NONE;

  /** Starts the operation in this way. */
  public Request<Void> start(Supplier<Request<Void>> operation) {
    Request<Void> request = this == NONE ? Request.all(List.of()) : operation.get();
    if (this == BLOCKING) {
      request.join();
    }
    return request;
  }
}
