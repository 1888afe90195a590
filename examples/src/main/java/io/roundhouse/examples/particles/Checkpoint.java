package io.roundhouse.examples.particles;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/**
 * All particles after some steps. It says nothing of ranks, so any number of them can go on from
 * it.
 *
 * <pre>magic (8) | steps (4) | count (4) | particles ... | CRC-32 of all before (4)</pre>
 */
record Checkpoint(int steps, List<Particle> particles) {
  static final int MOST_PARTICLES = 10_000_000;

  private static final byte[] MAGIC = "RHPARTS1".getBytes(StandardCharsets.US_ASCII);
  private static final int HEADER_BYTES = MAGIC.length + 2 * Integer.BYTES;

  static Checkpoint read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in);
    } catch (NoSuchFileException e) {
      throw new IOException("cannot read the checkpoint " + file + ": there is no such file", e);
    } catch (IOException e) {
      throw new IOException("cannot read the checkpoint " + file + ": " + e.getMessage(), e);
    }
  }

  /** An earlier checkpoint stays whole until this one is. */
  void write(Path file) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".part");
    try {
      try (CheckedOutputStream checked =
          new CheckedOutputStream(
              Files.newOutputStream(
                  draft,
                  StandardOpenOption.CREATE,
                  StandardOpenOption.TRUNCATE_EXISTING,
                  StandardOpenOption.DSYNC),
              new CRC32())) {
        checked.write(
            ByteBuffer.allocate(HEADER_BYTES)
                .put(MAGIC)
                .putInt(steps)
                .putInt(particles.size())
                .array());
        checked.write(Particle.CODEC.encode(particles));
        checked.write(
            ByteBuffer.allocate(Integer.BYTES)
                .putInt((int) checked.getChecksum().getValue())
                .array());
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new IOException("cannot write the checkpoint " + file + ": " + e, e);
    }
  }

  /** The same for any number of ranks. */
  long checksum() {
    CRC32 sum = new CRC32();
    sum.update(Particle.CODEC.encode(particles));
    return sum.getValue();
  }

  private static Checkpoint read(InputStream file) throws IOException {
    CheckedInputStream in = new CheckedInputStream(file, new CRC32());
    if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
      throw new IOException("it is not a checkpoint of this example");
    }
    ByteBuffer header = ByteBuffer.wrap(exactly(in, 2 * Integer.BYTES));
    int steps = header.getInt();
    int count = header.getInt();
    if (steps < 0 || count < 1 || count > MOST_PARTICLES) {
      throw new IOException(
          "it is damaged: it claims " + count + " particles after " + steps + " steps");
    }
    byte[] encoded = exactly(in, count * Particle.BYTES);
    int sum = (int) in.getChecksum().getValue();
    if (ByteBuffer.wrap(exactly(in, Integer.BYTES)).getInt() != sum || in.read() >= 0) {
      throw new IOException("it is damaged: its contents do not match its checksum");
    }
    return new Checkpoint(steps, Particle.CODEC.decode(encoded));
  }

  private static byte[] exactly(InputStream in, int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new IOException("it is cut short");
    }
    return bytes;
  }
}
