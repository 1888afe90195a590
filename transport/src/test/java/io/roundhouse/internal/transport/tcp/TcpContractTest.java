package io.roundhouse.internal.transport.tcp;

import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.TransportContract;

class TcpContractTest extends TransportContract {
  @Override
  protected Transport transport() {
    return new TcpTransport();
  }

  @Override
  protected PortReport portOf(int rank) {
    return HostInterface.named("lo").report();
  }
}
