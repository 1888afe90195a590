package io.roundhouse.internal.transport.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A pipe's two descriptors, which no child process inherits. Its calls block. */
public record Pipe(int readEnd, int writeEnd) {
  private static final int MOST_READ = 64 << 10;
  private static final Libc PIPE = Libc.returningInt("pipe2");
  private static final Libc OPEN = Libc.returningInt("open");
  private static final Libc READ = Libc.returningLong("read");
  private static final Libc WRITE = Libc.returningLong("write");

  public static Pipe open() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment ends = arena.allocate(JAVA_INT, 2);
      PIPE.check(PIPE.call(ends.address(), Libc.CLOEXEC));
      return new Pipe(ends.getAtIndex(JAVA_INT, 0), ends.getAtIndex(JAVA_INT, 1));
    }
  }

  /** Returns a descriptor that reads a pipe of another process, and does not block. */
  public static int openReadEnd(String path) {
    try (Arena arena = Arena.ofConfined()) {
      return OPEN.checkInt(
          OPEN.call(arena.allocateFrom(path).address(), Libc.CLOEXEC | Libc.NONBLOCK));
    }
  }

  /** Returns what a readable descriptor has, which is nothing at its end. */
  public static byte[] read(int descriptor) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment space = arena.allocate(MOST_READ);
      long count = READ.check(READ.call(descriptor, space.address(), MOST_READ));
      return space.asSlice(0, count).toArray(JAVA_BYTE);
    }
  }

  /** Throws a {@link TransportException} once nobody can read any more. */
  public void write(byte[] bytes) {
    try (Arena arena = Arena.ofConfined()) {
      long start = arena.allocateFrom(JAVA_BYTE, bytes).address();
      for (long done = 0; done < bytes.length; ) {
        done += WRITE.check(WRITE.call(writeEnd, start + done, bytes.length - done));
      }
    }
  }
}
