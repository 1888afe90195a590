package io.roundhouse;

import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Span;
import java.util.Objects;

/** A message in an array that was made for it. The array is the caller's to keep or change. */
public final class Message {
  private final Status status;
  private final Buffer data;

  Message(Status status, Span data) {
    this.status = status;
    this.data = new Buffer(data);
  }

  /** Returns the sender, the tag and the number of elements. */
  public Status status() {
    return status;
  }

  /** Returns a view of the array, which also says the elements' type. */
  public Buffer data() {
    return data;
  }

  /**
   * Returns the array of {@code BYTE} elements. Like the next methods, it throws {@link
   * IllegalStateException} if the message has elements of another type.
   */
  public byte[] bytes() {
    return array(new byte[0]);
  }

  /**
   * Returns the array of {@code SHORT} elements, or the bits of {@code FLOAT16} or {@code BFLOAT16}
   * ones.
   */
  public short[] shorts() {
    return array(new short[0]);
  }

  /** Returns the array of {@code INT} elements. */
  public int[] ints() {
    return array(new int[0]);
  }

  /** Returns the array of {@code LONG} elements. */
  public long[] longs() {
    return array(new long[0]);
  }

  /** Returns the array of {@code FLOAT} elements. */
  public float[] floats() {
    return array(new float[0]);
  }

  /** Returns the array of {@code DOUBLE} elements. */
  public double[] doubles() {
    return array(new double[0]);
  }

  @Override
  public String toString() {
    return "%d %s from rank %d with tag %d"
        .formatted(status.count(), data.type(), status.source(), status.tag());
  }

  /** An empty message fits any type. */
  @SuppressWarnings("unchecked") // The classes are compared.
  private <A> A array(A empty) {
    Object array = Objects.requireNonNull(((Contiguous) data.span).array());
    if (array.getClass() == empty.getClass()) {
      return (A) array;
    }
    if (status.count() == 0) {
      return empty;
    }
    throw new IllegalStateException(
        "The message is " + this + ", not a " + empty.getClass().getSimpleName());
  }
}
