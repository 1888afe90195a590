package io.roundhouse.internal.cli.bench;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.ElementType;
import io.roundhouse.RegisteredBuffer;
import io.roundhouse.Roundhouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A job under test, and the source of its messages' buffers. Closing frees those alone. */
final class Subject implements AutoCloseable {
  enum Buffers {
    HEAP,
    ALLOCATED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Roundhouse job;
  private final Buffers buffers;
  private final List<RegisteredBuffer> allocated = new ArrayList<>();

  Subject(Roundhouse job, Buffers buffers) {
    this.job = job;
    this.buffers = buffers;
  }

  Communicator world() {
    return job.world();
  }

  Buffer buffer(int bytes) {
    if (buffers == Buffers.HEAP) {
      return Buffer.of(new byte[bytes]);
    }
    allocated.add(job.allocate(ElementType.BYTE, bytes));
    return allocated.getLast();
  }

  @Override
  public void close() {
    allocated.forEach(RegisteredBuffer::close);
    allocated.clear();
  }
}
