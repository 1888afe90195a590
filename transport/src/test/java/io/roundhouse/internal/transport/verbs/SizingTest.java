package io.roundhouse.internal.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.TestPort;
import io.roundhouse.internal.transport.TransportException;
import org.junit.jupiter.api.Test;

class SizingTest {
  private static final Context.Limits LARGE =
      new Context.Limits(1, 32768, 4194303, 1024, 32767, 16);
  private static final Context.Limits SMALL = new Context.Limits(1, 16384, 32767, 960, 16384, 16);

  @Test
  void aLargeAdapterGivesEveryLinkAFullSendQueue() {
    assertThat(QueueSizes.fit("big", LARGE, 1024, true).sendDepth()).isEqualTo(128);
  }

  @Test
  void theCompletionQueueHoldsEverythingAtOnce() {
    for (int links = 1; links <= 1024; links++) {
      QueueSizes sizes = QueueSizes.fit("small", SMALL, links, true);
      assertThat(sizes.completions())
          .isBetween(sizes.receives() + links * (sizes.sendDepth() + 1), SMALL.completions());
    }
  }

  @Test
  void refusesMoreRanksThanTheQueuesCanServe() {
    assertThatThrownBy(() -> QueueSizes.fit("small", SMALL, 10_000, true))
        .isInstanceOf(TransportException.class)
        .hasMessageContaining("too small for 10000 links");
  }

  @Test
  void refusesSlotsOfMorePiecesThanASendQueueTakes() {
    QueueSizes sizes = QueueSizes.fit("big", LARGE, 2, true);
    sizes.checkPiecesFit("big:1", TestPort.options(0, 2, 64 << 10, 95 << 20, 2), 1 << 20);
    assertThatThrownBy(
            () ->
                sizes.checkPiecesFit(
                    "big:1", TestPort.options(0, 2, 64 << 10, 96 << 20, 2), 1 << 20))
        .isInstanceOf(TransportException.class)
        .hasMessageContainingAll(
            "at most 1048576 bytes", "96 such pieces at once, not 97", "largest-chunk");
  }

  @Test
  void onlyTheEffectiveCapabilityLiftsTheLimit() {
    String everyone = "         0          0 4294967295\n";
    String permitted = "CapPrm:\t000001ffffffffff\n";
    assertThat(MemoryLockLimit.isExempt(permitted + "CapEff:\t0000000000004000\n", everyone))
        .isTrue();
    assertThat(MemoryLockLimit.isExempt(permitted + "CapEff:\t000001ffffffbfff\n", everyone))
        .isFalse();
  }

  @Test
  void rootInAUserNamespaceIsHeldToTheLimit() {
    String rootless = "         0       1000          1\n         1     100000      65536\n";
    assertThat(MemoryLockLimit.isExempt("CapEff:\t000001ffffffffff\n", rootless)).isFalse();
  }

  @Test
  void readsTheSoftLimitOnLockedMemory() {
    String above = "Max open files            1024       4096       files\n";
    assertThat(MemoryLockLimit.parse(above + "Max locked memory    65536   unlimited   bytes\n"))
        .hasValue(65536);
    assertThat(MemoryLockLimit.parse(above + "Max locked memory    unlimited   unlimited  bytes\n"))
        .isEmpty();
  }

  @Test
  void withoutSharedReceivesTheCompletionQueueHoldsEveryLinksOwn() {
    QueueSizes sizes =
        QueueSizes.fit("irdma", new Context.Limits(1, 4096, 1 << 20, 0, 0, 16), 100, true);
    assertThat(sizes).isEqualTo(new QueueSizes(128, false, 128, 100 * 257));
    assertThat(QueueSizes.fit("big", LARGE, 100, false)).isEqualTo(sizes);
  }
}
