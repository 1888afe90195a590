package io.roundhouse.internal.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.TestPort;
import io.roundhouse.internal.transport.TransportException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LockedMemoryTest {
  private static final long KIB = 1024;

  private final List<String> warnings = new ArrayList<>();
  private final LockedMemory account = new LockedMemory(warnings::add);
  private final NativeObjects job = new NativeObjects();

  /** With the default sizes, and two ports. */
  private static MemoryBudget budget(int ranks, long limit) {
    return new MemoryBudget(
        TestPort.options(0, ranks, 64 << 10, 128 << 10, 32).withPortsInProcess(2), limit);
  }

  private List<Integer> openBothPorts(MemoryBudget budget, NativeObjects owner) {
    return List.of(
        account.admitPort("a:1", budget, owner).slots(),
        account.admitPort("b:1", budget, owner).slots());
  }

  @Test
  void countsWholePages() {
    assertThat(MemoryBudget.pinnedBytes(8192, 4096)).isEqualTo(4096);
    assertThat(MemoryBudget.pinnedBytes(8191, 2)).isEqualTo(8192);
  }

  @Test
  void aThousandRanksFitAQuarterOfAGibibyte() {
    assertThat(budget(1024, MemoryBudget.UNLIMITED).fullBytes()).isBetween(200L << 20, 256L << 20);
  }

  @Test
  void noLimitGivesFullPoolsSilently() {
    MemoryBudget budget = budget(1024, MemoryBudget.UNLIMITED);
    assertThat(openBothPorts(budget, job)).containsOnly(32);
    account.admitBuffer("a", 1L << 40, budget, job);
    assertThat(warnings).isEmpty();
  }

  @Test
  void poolsAboveTheFewestLeaveRoomForAllLinksAndForBuffers() {
    for (long limit = 3072 * KIB; limit < 40_000 * KIB; limit += 52 * KIB) {
      MemoryBudget budget = budget(4, limit);
      int slots = budget.slots(limit);
      long spare = budget.share() - budget.portBytes(slots) - budget.allLinksBytes();
      assertThat(slots).isBetween(2, 32);
      assertThat(slots == 2 || spare >= budget.share() / 4).as("under %d", limit).isTrue();
    }
  }

  @Test
  void warnsOnceAndNamesALimitThatGivesFullPools() {
    assertThat(openBothPorts(budget(4, 8192 * KIB), job)).containsOnly(5);
    assertThat(warnings)
        .singleElement()
        .asString()
        .contains("is 8192 KiB", "5 staging slots", "limit of 26368 KiB", "ulimit -l unlimited");
    job.close();
    assertThat(openBothPorts(budget(4, 26368 * KIB), job)).containsOnly(32);
  }

  @Test
  void buffersGetOnlyWhatLinksWillNotNeed() {
    MemoryBudget budget = budget(4, 8192 * KIB);
    account.admitPort("a:1", budget, job).addLink(job);
    account.admitPort("b:1", budget, job);
    NativeObjects buffer = new NativeObjects();
    account.admitBuffer("a", 2048 * KIB, budget, buffer);
    assertThatThrownBy(() -> account.admitBuffer("b", 196 * KIB, budget, job))
        .isInstanceOf(TransportException.class)
        .hasMessageContainingAll("needs 196 KiB", "is 8192 KiB", "leave 192 KiB", "ulimit -l");
    buffer.close();
    account.admitBuffer("b", 2240 * KIB, budget, job);
  }

  @Test
  void aJobOfManyRanksOpensWithTheFewestSlots() {
    assertThat(openBothPorts(budget(1024, 8192 * KIB), job)).containsOnly(2);
  }

  @Test
  void refusesAPortWhoseFewestSlotsDoNotFit() {
    assertThatThrownBy(() -> openBothPorts(budget(4, 3068 * KIB), job))
        .isInstanceOf(TransportException.class)
        .hasMessageContainingAll("is 3068 KiB", "2 port(s)", "1536 KiB each", "ulimit -l");
    assertThat(openBothPorts(budget(4, 3072 * KIB), job)).containsOnly(2);
  }

  @Test
  void laterJobsShareWhatEarlierOnesLeave() {
    MemoryBudget budget = budget(4, 18432 * KIB);
    assertThat(openBothPorts(budget, job)).containsOnly(20);
    NativeObjects later = new NativeObjects();
    assertThat(openBothPorts(budget, later)).containsOnly(2);
    // What is only set aside for links is no reason to refuse a job.
    assertThat(openBothPorts(budget, later)).containsOnly(2);
    assertThatThrownBy(() -> openBothPorts(budget, later)).hasMessageContaining("are in use");
    job.close();
    later.close();
    assertThat(openBothPorts(budget, job)).containsOnly(20);
  }
}
