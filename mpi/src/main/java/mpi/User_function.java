package mpi;

/**
 * The arithmetic of an {@link Op} in MPJ's dialect. It gets all of a call's items at once. It may
 * be called on another thread, and must not communicate.
 */
public abstract class User_function {
  public User_function() {}

  /**
   * Sets each item of {@code inoutvec} to that of {@code invec} combined with it. They are arrays.
   */
  public abstract void Call(
      Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype);
}
