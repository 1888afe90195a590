package io.roundhouse;

import io.roundhouse.ChaosPlan.Network;
import io.roundhouse.internal.job.Startup;
import io.roundhouse.internal.transport.Allocation;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Registration;
import io.roundhouse.internal.transport.Survey;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.shm.ShmTransport;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Shared memory, two faulty rails, or both with shared memory among the lower ranks alone. They
 * pose as one transport, since a job on one host opens only one.
 */
final class ChaosNetwork implements Transport {
  final FaultyRails rails = new FaultyRails(2);

  private final ShmTransport shm = new ShmTransport();
  private final ChaosPlan plan;
  private final AtomicInteger held = new AtomicInteger();

  ChaosNetwork(ChaosPlan plan) {
    this.plan = plan;
  }

  /** How many devices, allocations and registrations are open. */
  int held() {
    return held.get();
  }

  @Override
  public String name() {
    return rails.name();
  }

  @Override
  public Survey survey() {
    boolean lower = ChaosPlan.isOnFirstHost(Startup.BOOTSTRAP.get().rank(), plan.ranks());
    List<PortReport> ports = new ArrayList<>();
    if (plan.network() == Network.SHM || (plan.network() == Network.MIXED && lower)) {
      ports.addAll(shm.survey().ports());
    }
    if (plan.network() != Network.SHM) {
      ports.addAll(rails.survey().ports());
    }
    return new Survey(ports, Optional.empty());
  }

  @Override
  public Device open(List<PortReport> ports, PortOptions options) {
    Device device =
        ports.getFirst().name().equals(shm.name())
            ? shm.open(ports, options.withRingsOf(shm.name()))
            : rails.open(ports, options.withRingsOf(rails.name()));
    return new Counted(device, counting(device::close));
  }

  private Runnable counting(Runnable release) {
    held.incrementAndGet();
    return () -> {
      release.run();
      held.decrementAndGet();
    };
  }

  private record CountedRegistration(long address, int key, Runnable release)
      implements Registration {
    @Override
    public void close() {
      release.run();
    }
  }

  private final class Counted implements Device {
    private final Device device;
    private final Runnable release;

    Counted(Device device, Runnable release) {
      this.device = device;
      this.release = release;
    }

    @Override
    public Allocation allocate(long bytes) {
      Allocation real = device.allocate(bytes);
      return real == null
          ? null
          : new Allocation(real.memory(), counting(real.free()), real.isChecked());
    }

    @Override
    public Registration register(MemorySegment memory) {
      Registration real = device.register(memory);
      return real == null
          ? null
          : new CountedRegistration(real.address(), real.key(), counting(real::close));
    }

    @Override
    public String name() {
      return device.name();
    }

    @Override
    public List<Port> ports() {
      return device.ports();
    }

    @Override
    public void close() {
      release.run();
    }
  }
}
