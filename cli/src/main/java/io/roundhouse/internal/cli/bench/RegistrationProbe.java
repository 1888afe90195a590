package io.roundhouse.internal.cli.bench;

import com.typesafe.config.ConfigFactory;
import io.roundhouse.Rail;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.verbs.VerbsTransport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** What it costs to register memory with a rail's adapter and to deregister it, in seconds. */
record RegistrationProbe(double fixed, double perByte) {
  private static final int PAGE_BYTES = 4096;
  private static final int LARGE_BYTES = 1 << 20;
  private static final int REPEATS = 31;

  /** Only RDMA adapters pin memory. */
  static RegistrationProbe measure(Rail rail) {
    Transport verbs = new VerbsTransport();
    if (!rail.transport().equals(verbs.name())) {
      return new RegistrationProbe(0, 0);
    }
    List<PortReport> port =
        verbs.survey().ports().stream().filter(it -> it.name().equals(rail.name())).toList();
    PortOptions smallest =
        new PortOptions(
            0,
            1,
            PAGE_BYTES,
            PAGE_BYTES,
            1,
            1,
            JobSecret.generate(),
            _ -> {
              throw new AssertionError("only TCP listens");
            },
            SettingsReader.read(ConfigFactory.load()));
    try (Arena arena = Arena.ofConfined();
        Device device = verbs.open(port, smallest)) {
      MemorySegment memory = arena.allocate(LARGE_BYTES, PAGE_BYTES);
      double large = seconds(device, memory);
      double small = seconds(device, memory.asSlice(0, PAGE_BYTES));
      return new RegistrationProbe(small, Math.max(0, large - small) / (LARGE_BYTES - PAGE_BYTES));
    }
  }

  private static double seconds(Device device, MemorySegment memory) {
    double[] seconds = new double[REPEATS];
    Arrays.setAll(
        seconds,
        _ -> {
          long start = System.nanoTime();
          Objects.requireNonNull(device.register(memory)).close();
          return (System.nanoTime() - start) / 1e9;
        });
    return Trial.median(seconds);
  }
}
