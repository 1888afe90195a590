package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.TransportContract;
import org.junit.jupiter.api.Tag;

/** Needs an RDMA port. */
@Tag("lab")
class VerbsContractTest extends TransportContract {
  @Override
  protected Transport transport() {
    return new VerbsTransport();
  }
}
