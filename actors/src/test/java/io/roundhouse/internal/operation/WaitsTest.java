package io.roundhouse.internal.operation;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.match.Chain;
import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.request.Requests;
import io.roundhouse.internal.wire.Fault;
import java.lang.reflect.Field;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class WaitsTest {
  private final Waits waits = new Waits();
  private final Context context = new Context(Group.world(0, 3), new Requests(null), null, 0);

  private Probe<?> waiting(int source) {
    Probe<?> probe = new Probe<>(context, source, 0, false, preview -> preview);
    context.probes.add(probe);
    return probe;
  }

  private void see(long now) {
    waits.see(List.of(context), now);
  }

  private void fail(Probe<?> probe) {
    context.probes.remove(probe);
    probe.fail(Fault.closed(0));
  }

  private static void linkToItself(Chain.Node node) throws ReflectiveOperationException {
    Field newer = Chain.Node.class.getDeclaredField("newer");
    newer.setAccessible(true);
    newer.set(node, node);
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aSweepTouchesOnlyWhatIsNewOrDue() throws ReflectiveOperationException {
    Probe<?> old = waiting(1);
    see(10);
    Probe<?> young = waiting(Entry.ANY);
    see(20);
    // A sweep that walked the queue or the line would meet these links, and never end.
    linkToItself(young);
    linkToItself(young.wait);
    see(30);
    assertThat(waits.longest()).isNotNull().isSameAs(old.wait);
    assertThat(waits.lastingSince(10)).containsExactly(old.wait);
    assertThat(waits.takeOverdue(10)).containsExactly(old.wait);
    assertThat(waits.takeOverdue(10)).isEmpty();
    assertThat(waits.awaitedPeers()).containsExactly(1);
    assertThat(waits.awaitingAnySource()).containsExactly(context);
  }

  @Test
  void whatEndsLeavesAndTheNextIsReportedInItsPlace() {
    List<Probe<?>> all = List.of(waiting(1), waiting(2), waiting(2));
    see(10);
    fail(all.get(0));
    assertThat(waits.takeOverdue(10)).containsExactly(all.get(1).wait, all.get(2).wait);
    all.subList(1, 3).forEach(this::fail);
    assertThat(waits.size()).isZero();
    assertThat(waits.awaitedPeers()).isEmpty();
  }
}
