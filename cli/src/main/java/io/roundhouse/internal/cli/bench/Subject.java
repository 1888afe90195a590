package io.roundhouse.internal.cli.bench;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.ElementType;
import io.roundhouse.RegisteredBuffer;
import io.roundhouse.Roundhouse;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A job under test, and the source of its messages' buffers. Closing frees those alone. */
final class Subject implements AutoCloseable {
  enum Buffers {
    HEAP,
    ALLOCATED
  }

  static final class ByName implements ITypeConverter<Buffers> {
    @Override
    public Buffers convert(String name) {
      return switch (name) {
        case "heap" -> Buffers.HEAP;
        case "allocated" -> Buffers.ALLOCATED;
        default -> throw new TypeConversionException("'" + name + "' is not heap or allocated");
      };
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
