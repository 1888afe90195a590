package io.roundhouse.internal.transport;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.TestPort.Frame;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a transport with a block ring promises. */
public abstract class BlockRingContract extends TransportFixture {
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

  protected static boolean tryBlock(Link link, byte[] block) {
    BlockRing ring = link.blocks();
    long offset = ring.claim(block.length);
    if (offset == Link.NO_ROOM) {
      return false;
    }
    assertThat(offset % 8).as("alignment of a claim").isZero();
    MemorySegment.copy(block, 0, ring.outbox(), JAVA_BYTE, offset, block.length);
    ring.post();
    return true;
  }

  /** Returns the block's position. */
  protected final long expectBlock(TestPort port, byte[] expected) {
    await("a block", () -> !port.blocks.isEmpty());
    Frame block = port.blocks.remove();
    assertThat(block.offset() % 8).as("alignment of a block").isZero();
    MemorySegment inbox = block.link().blocks().inbox();
    assertThat(inbox.asSlice(block.offset(), block.length()).toArray(JAVA_BYTE))
        .isEqualTo(expected);
    return block.position();
  }

  private static byte[] largest(int seed) {
    return payload(seed, BlockRing.LARGEST_BLOCK);
  }

  private void fillRing() {
    for (int index = 0; index < 4; index++) {
      assertThat(tryBlock(aToB, largest(index))).isTrue();
    }
    assertThat(tryBlock(aToB, largest(4))).isFalse();
  }

  @Test
  void advertisesItsBlockRing() {
    assertThat(a.port.address().remoteMemory()).isTrue();
    assertThat(aToB.blocks().inbox().isNative()).isTrue();
    assertThat(aToB.blocks().outbox().isNative()).isTrue();
  }

  @Test
  void carriesBlocksInOrderAcrossWrapsBothWays() {
    long position = 0;
    for (int round = 0; round < 40; round++) {
      List<byte[]> blocks =
          List.of(payload(round, 1 + round), largest(round), payload(-round, 1 + 197 * round));
      for (byte[] block : blocks) {
        await("room", () -> tryBlock(aToB, block));
        await("room", () -> tryBlock(bToA, block));
      }
      for (byte[] block : blocks) {
        position = expectBlock(b, block);
        bToA.blocks().handBack(position);
        aToB.blocks().handBack(expectBlock(a, block));
      }
    }
    assertThat(position).isGreaterThan(10L * BlockRing.BYTES);
    assertThat(b.frames).isEmpty();
  }

  @Test
  void aFullRingHasRoomAgainOnlyOnceBlocksAreHandedBack() {
    fillRing();
    expectBlock(b, largest(0));
    long second = expectBlock(b, largest(1));
    settle();
    a.rooms.clear();
    assertThat(tryBlock(aToB, largest(4))).isFalse();
    bToA.blocks().handBack(second);
    await("room", () -> a.rooms.contains(aToB));
    assertThat(tryBlock(aToB, largest(4))).isTrue();
    for (int index = 2; index <= 4; index++) {
      expectBlock(b, largest(index));
    }
  }

  @Test
  void blocksPassAFullFrameRing() {
    int frames = fillRing(a, aToB, MAX_FRAME_BYTES);
    for (int index = 0; index < 10; index++) {
      byte[] block = largest(index);
      await("room", () -> tryBlock(aToB, block));
      bToA.blocks().handBack(expectBlock(b, block));
    }
    assertThat(aToB.claimFrame(MAX_FRAME_BYTES)).isEqualTo(Link.NO_ROOM);
    for (int index = 0; index < frames; index++) {
      assertThat(nextFrame(b).bytes()).isEqualTo(payload(index, MAX_FRAME_BYTES));
    }
  }

  @Test
  void framesPassAFullBlockRing() {
    fillRing();
    run(new FrameStream(a, aToB, b, 100, index -> payload(index, 500)));
    assertThat(tryBlock(aToB, largest(4))).isFalse();
    for (int index = 0; index < 4; index++) {
      expectBlock(b, largest(index));
    }
  }

  @Test
  void blocksThatWereNotHandedBackOutliveTheLink() {
    fillRing();
    expectBlock(b, largest(0));
    bToA.blocks().handBack(expectBlock(b, largest(1)));
    await("the credit", () -> aToB.blocks().claim(BlockRing.LARGEST_BLOCK) != Link.NO_ROOM);
    await("the blocks", () -> b.blocks.size() == 2);
    aToB.close();
    bToA.close();
    List<byte[]> salvaged = new ArrayList<>();
    aToB.blocks()
        .forEachUnacknowledged(
            (outbox, offset, length) ->
                salvaged.add(outbox.asSlice(offset, length).toArray(JAVA_BYTE)));
    // A link that stages straight into its peer's memory loses nothing, and visits nothing.
    assertThat(salvaged)
        .containsExactlyElementsOf(
            aToB.retainsChunks() ? List.of(largest(2), largest(3)) : List.of());
    expectBlock(b, largest(2));
    expectBlock(b, largest(3));
    assertThat(aToB.blocks().claim(8)).isEqualTo(Link.NO_ROOM);
  }

  @Test
  void refusesAnEmptyOrOverlongBlock() {
    for (int length : new int[] {0, BlockRing.LARGEST_BLOCK + 1}) {
      assertThatThrownBy(() -> aToB.blocks().claim(length))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessage("a block has 1 to 8128 bytes, not " + length);
    }
  }
}
