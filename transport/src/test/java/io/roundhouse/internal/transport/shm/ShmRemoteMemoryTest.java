package io.roundhouse.internal.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.transport.Allocation;
import io.roundhouse.internal.transport.RemoteMemoryContract;
import io.roundhouse.internal.transport.RemoteReads;
import io.roundhouse.internal.transport.Transport;
import java.lang.foreign.Arena;
import org.junit.jupiter.api.Test;

class ShmRemoteMemoryTest extends RemoteMemoryContract {
  @Override
  protected Transport transport() {
    return new ShmTransport();
  }

  private RemoteReads.Mapped reads() {
    return (RemoteReads.Mapped) aToB.reads();
  }

  @Override
  protected byte[] read(Buffer source, long offset, int length) {
    return reads().view(source.address() + offset, length).toArray(JAVA_BYTE);
  }

  @Test
  void aViewIsReadOnly() {
    assertThat(reads().view(buffer(b, payload(0, 8)).address(), 8).isReadOnly()).isTrue();
  }

  @Test
  void isIntactUntilThePeerClosesAndAgainOnTheNextLink() {
    assertThat(reads().isIntact()).isTrue();
    bToA.close();
    assertThat(reads().isIntact()).isFalse();
    aToB.close();
    link(1);
    assertThat(reads().isIntact()).isTrue();
  }

  @Test
  void isNotIntactOnceThePeersDeviceHasClosed() {
    b.close();
    assertThat(reads().isIntact()).isFalse();
  }

  @Test
  void followsAFileThatOutgrowsTheFirstMapping() {
    Buffer first = buffer(b, payload(1, 100));
    assertThat(read(first, 0, 100)).isEqualTo(payload(1, 100));
    Allocation untouched = b.device.allocate(300 << 20);
    assertThat(read(buffer(b, payload(2, 100)), 0, 100)).isEqualTo(payload(2, 100));
    assertThat(read(first, 0, 100)).isEqualTo(payload(1, 100));
    untouched.free().run();
  }

  @Test
  void registersOnlyItsOwnAllocations() {
    assertThat(a.device.register(Arena.ofAuto().allocate(64))).isNull();
    assertThat(a.device.register(buffer(b, payload(0, 8)).memory())).isNull();
  }

  @Test
  void anAllocationOutlivesItsDevice() {
    Allocation allocation = b.device.allocate(100);
    allocation.memory().fill((byte) 7);
    b.close();
    assertThat(allocation.memory().toArray(JAVA_BYTE)).hasSize(100).containsOnly(7);
    allocation.free().run();
  }
}
