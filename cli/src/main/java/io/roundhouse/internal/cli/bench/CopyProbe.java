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
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;

/**
 * Times bare copies on two ranks, one copy at a time. On shared memory one rank copies out what the
 * other has copied in, because moving the lines between their caches is most of the cost.
 */
final class CopyProbe {
  private static final int SLOT_BYTES = 128 << 10;
  private static final int SLOTS = 8;
  private static final int STAGING_BYTES = SLOTS * SLOT_BYTES;
  private static final int LEAST_COPIES = 32;

  private final Communicator world;
  private final MemorySegment outgoing;
  private final MemorySegment incoming;
  private final MemorySegment source;
  private final MemorySegment destination;
  private final List<CopyRates> samples = new ArrayList<>();

  /** Collective. Buffers of up to {@code coldBytes} are measured. */
  CopyProbe(Communicator world, boolean shared, int coldBytes) throws IOException {
    this.world = world;
    MemorySegment staging =
        shared ? mapShared() : Arena.ofAuto().allocate(2 * STAGING_BYTES, SLOT_BYTES);
    outgoing = staging.asSlice((long) world.rank() * STAGING_BYTES, STAGING_BYTES);
    incoming = staging.asSlice((1L - world.rank()) * STAGING_BYTES, STAGING_BYTES);
    source = MemorySegment.ofArray(new byte[coldBytes]).fill((byte) 1);
    destination = MemorySegment.ofArray(new byte[coldBytes]).fill((byte) 1);
  }

  /** Collective. Measures each footprint once more. */
  void sample() {
    LongStream.iterate(source.byteSize(), bytes -> bytes >= SLOT_BYTES / 2, bytes -> bytes / 4)
        .forEach(bytes -> samples.add(measure(bytes)));
  }

  List<CopyRates> medians() {
    return samples.stream()
        .map(CopyRates::footprint)
        .distinct()
        .sorted()
        .map(
            at ->
                new CopyRates(
                    at,
                    median(at, CopyRates::in),
                    median(at, CopyRates::out),
                    median(at, CopyRates::direct)))
        .toList();
  }

  private double median(long footprint, ToDoubleFunction<CopyRates> rate) {
    return Trial.median(
        samples.stream().filter(it -> it.footprint() == footprint).mapToDouble(rate).toArray());
  }

  private CopyRates measure(long bytes) {
    long length = Math.min(bytes, SLOT_BYTES);
    long lap = bytes / length;
    long copies = Math.max(lap, LEAST_COPIES);
    long warming = bytes == source.byteSize() ? 0 : copies;
    long[] nanos = new long[3];
    int peer = 1 - world.rank();
    for (long i = -warming; i < copies; i++) {
      long at = Math.floorMod(i, lap) * length;
      long slot = Math.floorMod(i, Math.min(lap, SLOTS)) * length;
      for (int sender = 0; sender < 2; sender++) {
        if (sender == peer) {
          world.receive(Buffer.empty(), peer, 0).join();
          long out = copy(incoming, slot, destination, at, length);
          nanos[1] += i < 0 ? 0 : out;
        } else {
          long in = copy(source, at, outgoing, slot, length);
          nanos[0] += i < 0 ? 0 : in;
          world.send(Buffer.empty(), peer, 0).join();
        }
      }
    }
    for (long i = -warming; i < copies; i++) {
      long at = Math.floorMod(i, lap) * length;
      long direct = copy(source, at, destination, at, length);
      nanos[2] += i < 0 ? 0 : direct;
    }
    world.allreduce(Buffer.of(nanos), Reduction.SUM).join();
    double moved = 2e9 * copies * length;
    long footprint = 2 * (bytes + Math.min(bytes, STAGING_BYTES));
    return new CopyRates(footprint, moved / nanos[0], moved / nanos[1], moved / nanos[2]);
  }

  private static long copy(MemorySegment from, long at, MemorySegment to, long toAt, long length) {
    long start = System.nanoTime();
    MemorySegment.copy(from, at, to, toAt, length);
    return System.nanoTime() - start;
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
