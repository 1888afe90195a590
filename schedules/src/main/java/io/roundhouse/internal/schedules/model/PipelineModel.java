package io.roundhouse.internal.schedules.model;

import io.roundhouse.internal.config.ChunkSizes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The time of one message whose receive is posted. Each chunk is granted, copied into a slot, sent
 * over the wire and copied out, and each of these stages works on one chunk at a time. Times are in
 * seconds, and rates in bytes a second.
 *
 * <p>A footprint is the bytes that a rank goes through before it meets the same buffer again. It
 * decides which cache the data is in.
 *
 * @param copies by ascending footprint
 * @param wireRate 0 where there is no wire, as on shared memory
 * @param gap what a stage spends between two chunks
 * @param latency the time of an empty message
 * @param handshake what a rendezvous adds to that
 * @param registration what it costs to register and deregister a buffer, besides its bytes
 */
public record PipelineModel(
    List<CopyRates> copies,
    double wireRate,
    double gap,
    double latency,
    double handshake,
    double registration,
    double registrationPerByte) {
  private static final int KIB = 1024;

  private static final int LARGEST_EAGER_LIMIT = 64 * KIB;
  private static final int LARGEST_CHUNK = 1024 * KIB;
  private static final long LARGEST_MESSAGE = 64L * KIB * KIB;
  private static final List<Double> GROWTHS = List.of(1.25, 1.5, 2.0, 3.0, 4.0);

  /** Larger slots pin more memory, so they must gain more than this factor. */
  private static final double WORTH_LARGER_SLOTS = 1.005;

  /** The rates of a copy into a slot, out of one, and from buffer to buffer. */
  public record CopyRates(long footprint, double in, double out, double direct) {}

  /** Chunks grow from first to largest, and {@code window} of them are granted at a time. */
  public record Chunking(int first, double growth, int largest, int window) {
    /** Copy-then-send is the case of a chunk that holds the whole message. */
    public static Chunking fixed(int bytes, int window) {
      return new Chunking(bytes, 1, bytes, window);
    }

    /** Other sizes, with this window. */
    public Chunking resized(int first, double growth, int largest) {
      return new Chunking(first, growth, largest, window);
    }

    ChunkSizes sizes() {
      return new ChunkSizes(first, growth, largest);
    }
  }

  public PipelineModel {
    copies = List.copyOf(copies);
    if (copies.isEmpty()) {
      throw new IllegalArgumentException("A pipeline model needs at least one copy rate");
    }
  }

  public PipelineModel withCopies(List<CopyRates> others) {
    return new PipelineModel(
        others, wireRate, gap, latency, handshake, registration, registrationPerByte);
  }

  /** Between measured footprints, the time of a byte follows the footprint's logarithm. */
  public CopyRates copiesAt(long footprint) {
    CopyRates below = copies.getFirst();
    for (CopyRates above : copies) {
      if (footprint > below.footprint && footprint < above.footprint) {
        double share =
            Math.log((double) footprint / below.footprint)
                / Math.log((double) above.footprint / below.footprint);
        return new CopyRates(
            footprint,
            blend(below.in, above.in, share),
            blend(below.out, above.out, share),
            blend(below.direct, above.direct, share));
      }
      below = above.footprint <= footprint ? above : below;
    }
    return below;
  }

  public double eagerSeconds(long bytes, long footprint) {
    CopyRates rates = copiesAt(footprint);
    return latency + bytes / rates.in + wireSeconds(bytes) + bytes / rates.out;
  }

  public double pipelinedSeconds(long bytes, long footprint, Chunking chunking) {

    CopyRates rates = copiesAt(footprint);
    double[] granted = new double[chunking.window];
    double staged = 0;
    double sent = 0;
    double drained = 0;
    ChunkSizes sizes = chunking.sizes();
    int size = sizes.firstFor(bytes);
    int place = 0;
    for (long done = 0; done < bytes; done += size, size = sizes.after(size)) {
      long length = Math.min(size, bytes - done);
      double pause = done == 0 ? 0 : gap;
      staged = Math.max(staged + pause, granted[place]) + length / rates.in;
      sent = wireRate == 0 ? staged : Math.max(sent + pause, staged) + wireSeconds(length);
      drained = Math.max(drained + pause, sent + latency) + length / rates.out;
      granted[place] = drained + latency;
      place = (place + 1) % chunking.window;
    }
    return handshake + drained;
  }

  /** The adapter reads the sender's buffer; without a wire, the receiver copies it once. */
  public double zeroCopySeconds(long bytes, long footprint) {
    double moving = wireRate == 0 ? bytes / copiesAt(footprint).direct : wireSeconds(bytes);
    return handshake + latency + moving;
  }

  /** Zero copy with both buffers registered for this message. The two ranks do so at once. */
  public double registeringSeconds(long bytes, long footprint) {
    return registration + bytes * registrationPerByte + zeroCopySeconds(bytes, footprint);
  }

  /** Resizes a chunking so that its times, from 32 KiB to 64 MiB, have the least geometric mean. */
  public Chunking bestChunking(Chunking like) {
    Chunking best = bestUpTo(16 * KIB, like);
    for (int largest = 32 * KIB; largest <= LARGEST_CHUNK; largest *= 2) {
      Chunking candidate = bestUpTo(largest, like);
      if (meanSeconds(candidate) * WORTH_LARGER_SLOTS < meanSeconds(best)) {
        best = candidate;
      }
    }
    return best;
  }

  /**
   * The largest power of two, from 1 to 64 KiB, at which an eager message is the quicker even if it
   * comes before its receive and is copied once more.
   */
  public int eagerLimit(Chunking chunking) {
    int limit = KIB;
    for (int bytes = 2 * KIB; bytes <= LARGEST_EAGER_LIMIT; bytes *= 2) {
      long footprint = 2L * bytes;
      double early = eagerSeconds(bytes, footprint) + bytes / copiesAt(footprint).direct;
      if (early > pipelinedSeconds(bytes, footprint, chunking)) {
        break;
      }
      limit = bytes;
    }
    return limit;
  }

  private Chunking bestUpTo(int largest, Chunking like) {
    List<Chunking> candidates = new ArrayList<>();
    for (int first = 4 * KIB; first < largest; first *= 2) {
      for (double growth : GROWTHS) {
        candidates.add(like.resized(first, growth, largest));
      }
    }
    candidates.add(like.resized(largest, 1, largest));
    return candidates.stream().min(Comparator.comparingDouble(this::meanSeconds)).orElseThrow();
  }

  /** Over reused buffers and cold ones. */
  private double meanSeconds(Chunking chunking) {
    double logarithms = 0;
    int count = 0;
    for (long bytes = 32 * KIB; bytes <= LARGEST_MESSAGE; bytes *= 2) {
      logarithms += Math.log(pipelinedSeconds(bytes, 2 * bytes, chunking));
      logarithms += Math.log(pipelinedSeconds(bytes, copies.getLast().footprint, chunking));
      count += 2;
    }
    return Math.exp(logarithms / count);
  }

  private double wireSeconds(long bytes) {
    return wireRate == 0 ? 0 : bytes / wireRate;
  }

  private static double blend(double rate, double other, double share) {
    return 1 / ((1 - share) / rate + share / other);
  }
}
