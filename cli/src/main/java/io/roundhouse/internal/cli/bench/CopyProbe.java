package io.roundhouse.internal.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.internal.schedules.model.PipelineModel.CopyRates;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * Times bare copies on two ranks. One copies into a slot while the other copies out of the slot
 * before, as in a pipeline: on shared memory, moving the lines between their caches is most of the
 * cost, and the two copies slow each other.
 */
final class CopyProbe {
  private static final int SLOT_BYTES = 128 << 10;
  private static final int SLOTS = 8;
  private static final int STAGING_BYTES = SLOTS * SLOT_BYTES;
  private static final long LEAST_BYTES = 2 << 20;

  private final Communicator world;
  private final MemorySegment outgoing;
  private final MemorySegment incoming;

  /** Collective. With {@code shared}, both ranks map the same staging memory. */
  CopyProbe(Communicator world, boolean shared) throws IOException {
    this.world = world;
    MemorySegment staging =
        shared ? mapShared() : Arena.ofAuto().allocate(2 * STAGING_BYTES, SLOT_BYTES);
    outgoing = staging.asSlice((long) world.rank() * STAGING_BYTES, STAGING_BYTES);
    incoming = staging.asSlice((1L - world.rank()) * STAGING_BYTES, STAGING_BYTES);
  }

  /** Collective. The rates for these buffers, after as many copies again to warm the caches. */
  CopyRates measure(BufferRing ring, BufferRing.Reuse reuse) {
    long laps = Math.ceilDiv(LEAST_BYTES, Math.max(ring.bytes(), SLOT_BYTES / 2));
    long[] nanos = new long[3];
    for (long lap = -laps; lap < laps; lap++) {
      if (lap == 0) {
        Arrays.fill(nanos, 0);
      }
      BufferRing.Buffers buffers = ring.take(reuse);
      for (int sender = 0; sender < 2; sender++) {
        boolean sends = sender == world.rank();
        nanos[sends ? 0 : 1] += inStep(sends ? buffers.source() : buffers.destination(), sends);
      }
    }
    for (long lap = -laps; lap < laps; lap++) {
      BufferRing.Buffers buffers = ring.take(reuse);
      // In turns, like the ranks of a ping-pong.
      for (int copier = 0; copier < 2; copier++) {
        long direct =
            copier == world.rank()
                ? copy(buffers.source(), 0, buffers.destination(), 0, ring.bytes())
                : 0;
        nanos[2] += lap < 0 ? 0 : direct;
        world.barrier().join();
      }
    }
    world.allreduce(Buffer.of(nanos), Reduction.SUM).join();
    double moved = 2e9 * laps * ring.bytes();
    return new CopyRates(
        ring.footprint(reuse), moved / nanos[0], moved / nanos[1], moved / nanos[2]);
  }

  /** The median rates at each footprint, ascending. */
  static List<CopyRates> medians(List<CopyRates> samples) {
    return samples.stream()
        .collect(Collectors.groupingBy(CopyRates::footprint, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(
            at ->
                new CopyRates(
                    at.getFirst().footprint(),
                    median(at, CopyRates::in),
                    median(at, CopyRates::out),
                    median(at, CopyRates::direct)))
        .toList();
  }

  private static double median(List<CopyRates> samples, ToDoubleFunction<CopyRates> rate) {
    return Trial.median(samples.stream().mapToDouble(rate).toArray());
  }

  /** Returns the time spent in copies. */
  private long inStep(MemorySegment buffer, boolean sends) {
    long nanos = 0;
    for (long at = 0; at < buffer.byteSize(); at += SLOT_BYTES) {
      long length = Math.min(SLOT_BYTES, buffer.byteSize() - at);
      long slot = at % STAGING_BYTES;
      nanos += sends ? copy(buffer, at, outgoing, slot, length) : 0;
      world.barrier().join();
      nanos += sends ? 0 : copy(incoming, slot, buffer, at, length);
    }
    return nanos;
  }

  private static long copy(MemorySegment from, long at, MemorySegment to, long toAt, long length) {
    long start = System.nanoTime();
    MemorySegment.copy(from, at, to, toAt, length);
    VarHandle.fullFence();
    return Math.max(1, System.nanoTime() - start);
  }

  private MemorySegment mapShared() throws IOException {
    String own =
        world.rank() == 0
            ? Files.createTempFile(Path.of("/dev/shm"), "roundhouse-", "").toString()
            : "";
    byte[] name = new Agreement(world).allgather(own.getBytes(UTF_8)).getFirst();
    Path file = Path.of(new String(name, UTF_8));
    try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
      MemorySegment memory =
          channel.map(FileChannel.MapMode.READ_WRITE, 0, 2 * STAGING_BYTES, Arena.ofAuto());
      world.barrier().join();
      return memory;
    } finally {
      Files.deleteIfExists(file);
    }
  }
}
