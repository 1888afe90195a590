package mpi;

/** A handle that a program can give up. */
public interface Freeable {
  void free();
}
