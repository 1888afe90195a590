package io.roundhouse;

import io.roundhouse.internal.job.Startup;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Survey;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.control.ControlAddress;
import io.roundhouse.internal.transport.control.ControlPlane;
import io.roundhouse.internal.transport.roster.RailSurvey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;

/**
 * A network that splits: the faulty rails drop what crosses the cut, and control messages wait for
 * its end.
 */
final class Split {
  private final FaultyRails rails;
  private final List<Runnable> held = new ArrayList<>();
  private BiPredicate<Integer, Integer> cut = (_, _) -> false;

  Split(FaultyRails rails) {
    this.rails = rails;
  }

  synchronized void between(Set<Integer> side, boolean oneWay) {
    cut = (from, to) -> side.contains(from) != side.contains(to) && (!oneWay || side.contains(to));
    rails.split(cut);
  }

  synchronized void path(int one, int other) {
    cut = (from, to) -> !from.equals(to) && Set.of(from, to).equals(Set.of(one, other));
    rails.split(cut);
  }

  /** Leaves the control connections alone. */
  void railsOf(int rank) {
    rails.split((from, to) -> from == rank || to == rank);
  }

  synchronized void heal() {
    between(Set.of(), false);
    held.forEach(Runnable::run);
    held.clear();
  }

  ScopedValue.Carrier hooks(Transport transport) {
    return hooks(transport, UnaryOperator.identity());
  }

  ScopedValue.Carrier hooks(Transport transport, UnaryOperator<ControlPlane> planes) {
    return ScopedValue.where(
            RailSurvey.TRANSPORTS, List.of(transport, new Absent("shm"), new Absent("verbs")))
        .where(
            Startup.CONTROL, real -> new Gated(planes.apply(real), Startup.BOOTSTRAP.get().rank()));
  }

  /** For a job whose settings name no transports, and so look for all. */
  private record Absent(String name) implements Transport {
    @Override
    public Survey survey() {
      return new Survey(List.of(), Optional.empty());
    }

    @Override
    public Device open(List<PortReport> ports, PortOptions options) {
      throw new AssertionError(name + " has no ports");
    }
  }

  private final class Gated implements ControlPlane {
    private final ControlPlane real;
    private final int rank;

    Gated(ControlPlane real, int rank) {
      this.real = real;
      this.rank = rank;
    }

    @Override
    public ControlAddress address() {
      return real.address();
    }

    @Override
    public void start(List<ControlAddress> ranks, Listener listener) {
      real.start(ranks, gate(listener, rank));
    }

    @Override
    public void send(int peer, byte[] message, List<Integer> descriptors) {
      real.send(peer, message, descriptors);
    }

    @Override
    public void close() {
      real.close();
    }
  }

  private ControlPlane.Listener gate(ControlPlane.Listener real, int rank) {
    return new ControlPlane.Listener() {
      @Override
      public void onMessage(int peer, byte[] message, List<Integer> descriptors) {
        pass(peer, rank, () -> real.onMessage(peer, message, descriptors));
      }

      @Override
      public void onLost(int peer, String cause) {
        pass(peer, rank, () -> real.onLost(peer, cause));
      }

      @Override
      public void onBroken(Throwable cause) {
        real.onBroken(cause);
      }
    };
  }

  private synchronized void pass(int from, int to, Runnable event) {
    if (cut.test(from, to)) {
      held.add(event);
    } else {
      event.run();
    }
  }
}
