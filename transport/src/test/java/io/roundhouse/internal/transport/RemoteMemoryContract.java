package io.roundhouse.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a transport promises that also has remote reads. */
public abstract class RemoteMemoryContract extends TransportFixture {
  protected TestPort a;
  protected TestPort b;
  protected Link aToB;
  protected Link bToA;

  @BeforeEach
  protected final void openPair() {
    a = open(0);
    b = open(1);
    link(0);
  }

  protected final void link(long epoch) {
    Pair pair = connect(a, b, epoch);
    aToB = pair.near();
    bToA = pair.far();
  }

  protected record Buffer(MemorySegment memory, Registration registration) {
    public long address() {
      return registration.address();
    }

    public int key() {
      return registration.key();
    }
  }

  private final List<Allocation> allocations = new ArrayList<>();
  private final List<Registration> registrations = new ArrayList<>();

  /** What {@code a} gets when it reads a stretch of a buffer of {@code b}. */
  protected abstract byte[] read(Buffer source, long offset, int length);

  @AfterEach
  protected final void freeBuffers() {
    aToB.close();
    bToA.close();
    registrations.forEach(Registration::close);
    allocations.forEach(allocation -> allocation.free().run());
    registrations.clear();
    allocations.clear();
  }

  protected final Buffer buffer(TestPort owner, byte[] contents) {
    Allocation allocation = owner.device.allocate(contents.length);
    if (allocation == null) {
      allocation = Allocation.plain(contents.length);
    }
    allocations.add(allocation);
    allocation.memory().copyFrom(MemorySegment.ofArray(contents));
    registrations.add(owner.device.register(allocation.memory()));
    return new Buffer(allocation.memory(), registrations.getLast());
  }

  @Test
  void readsAnyStretchOfABufferThatAnotherThreadRegistered() {
    byte[] contents = payload(1, 3 * SLOT_BYTES + 5);
    Buffer source = CompletableFuture.supplyAsync(() -> buffer(b, contents)).join();
    int[][] stretches = {{0, 1}, {0, SLOT_BYTES}, {4093, 7}, {2 * SLOT_BYTES + 5, SLOT_BYTES}};
    for (int[] stretch : stretches) {
      assertThat(read(source, stretch[0], stretch[1]))
          .isEqualTo(Arrays.copyOfRange(contents, stretch[0], stretch[0] + stretch[1]));
    }
  }

  @Test
  void readsWhatABufferHoldsNow() {
    for (int round = 0; round < 3; round++) {
      Buffer source = buffer(b, payload(round, 100));
      assertThat(read(source, 0, 100)).isEqualTo(payload(round, 100));
      source.memory().copyFrom(MemorySegment.ofArray(payload(9, 100)));
      assertThat(read(source, 0, 100)).isEqualTo(payload(9, 100));
      registrations.removeLast().close();
      allocations.removeLast().free().run();
    }
  }

  @Test
  void aRegistrationServesTheNextLinkToo() {
    Buffer source = buffer(b, payload(1, 100));
    aToB.close();
    bToA.close();
    link(1);
    assertThat(read(source, 0, 100)).isEqualTo(payload(1, 100));
  }
}
