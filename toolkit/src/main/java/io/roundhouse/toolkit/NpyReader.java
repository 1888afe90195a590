package io.roundhouse.toolkit;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Reads a NumPy file piece by piece, into row-major order and this machine's byte order. */
final class NpyReader implements Closeable {
  final NpyHeader header;
  private final FileChannel channel;
  private MemorySegment columns = MemorySegment.NULL;

  NpyReader(Path file) throws IOException {
    channel = FileChannel.open(file);
    try {
      header = NpyHeader.read(Channels.newInputStream(channel));
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  /** As NumPy does, it allows more bytes than the array needs. */
  void require(NpyHeader wanted, long bytes) throws IOException {
    if (!header.shape().equals(wanted.shape())) {
      throw new IOException(
          "it has the shape " + header.tuple() + ", but the domain needs " + wanted.tuple());
    }
    if (!header.dtype().equals(wanted.dtype())) {
      throw new IOException(
          "it holds " + header.typeName() + ", but the buffer needs " + wanted.typeName());
    }
    long present = channel.size() - channel.position();
    if (present < bytes) {
      throw new IOException(
          "it is cut short: it has " + present + " of its " + bytes + " bytes of data");
    }
  }

  /** Fills the memory with the next piece, which is this region. */
  void read(Region piece, MemorySegment memory) throws IOException {
    for (ByteBuffer bytes = memory.asByteBuffer(); bytes.hasRemaining(); ) {
      if (channel.read(bytes) < 0) {
        throw new IOException("it was cut short while it was being read");
      }
    }
    int width = (int) (memory.byteSize() / piece.elements());
    if (width > 1 && header.order() != ByteOrder.nativeOrder()) {
      ValueLayout own =
          width == 2
              ? ValueLayout.JAVA_SHORT
              : width == 4 ? ValueLayout.JAVA_INT : ValueLayout.JAVA_LONG;
      MemorySegment.copy(
          memory, own.withOrder(header.order()), 0, memory, own, 0, piece.elements());
    }
    if (header.isFortran()) {
      if (columns.byteSize() < memory.byteSize()) {
        columns = MemorySegment.ofArray(new byte[(int) memory.byteSize()]);
      }
      transpose(piece, 0, columns.copyFrom(memory), 0, width, memory, 0, width);
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  /** Copies this axis and the later ones, and returns where the copy ends. */
  private static long transpose(
      Region piece,
      int axis,
      MemorySegment columns,
      long from,
      long stride,
      MemorySegment rows,
      long to,
      int width) {
    long end = to;
    long extent = piece.extent(axis);
    for (long at = from; at < from + extent * stride; at += stride) {
      if (axis == piece.axes() - 1) {
        MemorySegment.copy(columns, at, rows, end, width);
        end += width;
      } else {
        end = transpose(piece, axis + 1, columns, at, stride * extent, rows, end, width);
      }
    }
    return end;
  }
}
