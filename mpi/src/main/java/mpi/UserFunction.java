package mpi;

import java.nio.ByteBuffer;

/**
 * The arithmetic of an {@link Op} in Open MPI's dialect. Override one of the two methods. It may be
 * called on another thread and for a part of the items, and must not communicate.
 */
public abstract class UserFunction {
  public UserFunction() {}

  /**
   * Sets each item of {@code inOutVec} to that of {@code inVec} combined with it. They are arrays.
   */
  public void call(Object inVec, Object inOutVec, int count, Datatype datatype) {
    throw new UnsupportedOperationException(
        "A UserFunction must override one of its two call methods");
  }

  /** The same on bytes. Unless it is overridden, it calls the other method on copies. */
  public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) {
    Basic kind = datatype.base;
    Region second = Region.of(inOut, kind.elementsIn(inOut.capacity()), Datatype.of(kind));
    Object result = second.pack();
    call(Region.of(in, second.count, second.type).pack(), result, count, datatype);
    second.unpack(result, 0, second.bytes());
  }
}
