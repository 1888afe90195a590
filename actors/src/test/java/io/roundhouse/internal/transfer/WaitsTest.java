package io.roundhouse.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.wire.Fault;
import java.util.List;
import org.junit.jupiter.api.Test;

class WaitsTest {
  private final Waits waits = new Waits();
  private final Group group = Group.world(0, 3);

  private Probe waiting(int source) {
    Probe probe =
        new Probe(
            group,
            source,
            0,
            new Outcome<Object>() {
              @Override
              public void succeed(Object result) {}

              @Override
              public void fail(Fault fault, Object operation) {}
            });
    waits.add(probe, Waits.Place.POSTED);
    return probe;
  }

  @Test
  void aSweepTouchesOnlyWhatIsNewOrDue() {
    Probe old = waiting(1);
    waits.see(10);
    Probe young = waiting(Entry.ANY);
    waits.see(20);
    // A sweep that walked the line would meet this link, and never end.
    young.newer = young;
    waits.see(30);
    assertThat(waits.longest()).isSameAs(old);
    assertThat(waits.waitingSince(10)).containsExactly(old);
    assertThat(waits.takeOverdue(10)).isEqualTo(new Waits.Overdue(old, 1));
    assertThat(waits.takeOverdue(10)).isNull();
    assertThat(waits.awaitedRanks()).containsExactly(1);
    assertThat(waits.awaitingAnySource()).containsExactly(group);
  }

  @Test
  void whatEndsLeavesAndTheNextIsReportedInItsPlace() {
    List<Probe> all = List.of(waiting(1), waiting(2), waiting(2));
    waits.see(10);
    all.get(0).fail(Fault.closed(0));
    assertThat(waits.takeOverdue(10)).isEqualTo(new Waits.Overdue(all.get(1), 2));
    all.forEach(probe -> probe.fail(Fault.closed(0)));
    assertThat(waits.size()).isZero();
    assertThat(waits.awaitedRanks()).isEmpty();
  }
}
