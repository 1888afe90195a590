package io.roundhouse.toolkit;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import com.google.errorprone.annotations.CheckReturnValue;
import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.ElementType;
import io.roundhouse.Reduction;
import io.roundhouse.Request;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Reduces a model's gradients over all ranks, in place, while the backward pass goes on. Small
 * gradients are joined, without a copy, and each bucket's allreduce starts as soon as it is full.
 *
 * {@snippet :
 * Buckets buckets = Buckets.of(world, Reduction.AVERAGE);
 * for (Layer layer : backwards) {
 *   buckets.add(Buffer.of(layer.gradient()).sentAs(ElementType.BFLOAT16));
 * }
 * buckets.finish().join();
 * }
 *
 * <p>All ranks add gradients of the same sizes and types, in the same order, from one thread at a
 * time. Leave a gradient alone from {@link #add} until the request of {@link #finish} has ended.
 */
@CheckReturnValue
public final class Buckets implements AutoCloseable {
  private static final long USUAL_BYTES = 4 << 20;

  /** Buckets of equal size may still hold different gradients, which no allreduce would notice. */
  private static final Reduction SAME_GRADIENTS =
      Reduction.of(
              "the same gradients",
              ElementType.LONG,
              1,
              (left, right, result) -> {
                if (left.get(JAVA_LONG, 0) != right.get(JAVA_LONG, 0)) {
                  throw new IllegalArgumentException(
                      "the ranks have added different gradients, or in different orders");
                }
                result.copyFrom(left);
              })
          .commutative();

  private record Kind(ElementType type, ElementType wire) {}

  private static final class Bucket {
    final List<Buffer> gradients = new ArrayList<>();
    long bytes;
  }

  private final Communicator ranks;
  private final Reduction op;
  private final long bucketBytes;
  private final Map<Kind, Bucket> filling = new LinkedHashMap<>();
  private final List<Request<?>> started = new ArrayList<>();
  private long digest;

  private Buckets(Communicator ranks, Reduction op, long bucketBytes) {
    this.ranks = ranks;
    this.op = op;
    this.bucketBytes = bucketBytes;
  }

  /** {@return buckets of 4 MiB} All ranks call it, and it waits for them. */
  public static Buckets of(Communicator ranks, Reduction op) {
    return of(ranks, op, USUAL_BYTES);
  }

  /**
   * {@return buckets that are full at so many bytes, as they travel} A gradient is never split, so
   * a bucket may hold more. All ranks call it, and it waits for them.
   */
  public static Buckets of(Communicator ranks, Reduction op, long bucketBytes) {
    Objects.requireNonNull(ranks, "ranks must not be null");
    Objects.requireNonNull(op, "op must not be null");
    if (bucketBytes < 1) {
      throw new IllegalArgumentException("A bucket holds at least one byte, not " + bucketBytes);
    }
    return new Buckets(ranks.duplicate().join(), op, bucketBytes);
  }

  /**
   * Adds a gradient, and starts its bucket if that is now full. Each type has its own bucket.
   *
   * @throws IllegalArgumentException if the bucket starts, and does not fit the reduction or has
   *     the same memory twice
   */
  public void add(Buffer gradient) {
    ElementType wire = Objects.requireNonNull(gradient, "gradient must not be null").wireType();
    Kind kind = new Kind(gradient.type(), wire);
    Bucket bucket = filling.computeIfAbsent(kind, _ -> new Bucket());
    bucket.gradients.add(gradient);
    bucket.bytes += gradient.count() * wire.bytes();
    digest = (digest + (gradient.count() << Byte.SIZE | wire.ordinal())) * 0x9e3779b97f4a7c15L;
    if (bucket.bytes >= bucketBytes) {
      start(kind);
    }
  }

  /**
   * Starts the buckets that are not full. The request ends when all gradients since the last call
   * hold their results. The next step's gradients may be added at once.
   */
  public Request<Void> finish() {
    List.copyOf(filling.keySet()).forEach(this::start);
    started.add(ranks.allreduce(digest, SAME_GRADIENTS));
    Request<Void> all = Request.all(started);
    started.clear();
    digest = 0;
    return all;
  }

  /** Frees its communicator on this rank. Buckets that have started go on. */
  @Override
  public void close() {
    ranks.close();
  }

  private void start(Kind kind) {
    Bucket bucket = Objects.requireNonNull(filling.remove(kind));
    if (bucket.bytes > 0) {
      started.add(ranks.allreduce(Buffer.concat(bucket.gradients), op));
    }
  }
}
