package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.BlockRingContract;
import io.roundhouse.internal.transport.Transport;

class InProcessBlocksTest extends BlockRingContract {
  @Override
  protected Transport transport() {
    return new InProcessTransport();
  }
}
