package io.roundhouse.examples.nas;

import io.roundhouse.Request;
import java.util.List;
import java.util.function.Supplier;

/** How the bulk exchanges run. Timing all three ways shows what overlap saves. */
enum Exchange {
  OVERLAPPED,
  BLOCKING,
  LEFT_OUT;

  Request<Void> start(Supplier<Request<Void>> operation) {
    Request<Void> request = this == LEFT_OUT ? Request.all(List.of()) : operation.get();
    if (this == BLOCKING) {
      request.join();
    }
    return request;
  }
}
