package io.roundhouse.toolkit;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/**
 * A file that is written under another name, and takes the place of the old one when it is whole.
 */
final class Replacement implements Closeable {
  private final Path target;
  private final Path part;
  private final FileChannel channel;

  Replacement(Path file) throws IOException {
    boolean exists = Files.exists(file);
    if (exists && !Files.isRegularFile(file)) {
      throw new IOException("it is a folder or a device");
    }
    target = exists ? file.toRealPath() : file.toAbsolutePath();
    deleteAbandonedParts();
    String mark = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
    part = target.resolveSibling(target.getFileName() + "." + mark + ".part");
    channel = FileChannel.open(part, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    var old = Files.getFileAttributeView(target, PosixFileAttributeView.class);
    try {
      if (exists && old != null) {
        Files.setPosixFilePermissions(part, old.readAttributes().permissions());
      }
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  void write(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      channel.write(bytes);
    }
  }

  void commit() throws IOException {
    channel.force(false);
    channel.close();
    Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      Files.deleteIfExists(part);
    }
  }

  /** A killed job leaves its part. If another job still writes one, that job's write then fails. */
  private void deleteAbandonedParts() throws IOException {
    Pattern name =
        Pattern.compile(Pattern.quote(target.getFileName() + ".") + "[0-9a-f]{8}\\.part");
    try (DirectoryStream<Path> parts =
        Files.newDirectoryStream(
            target.resolveSibling(""), other -> name.matcher("" + other.getFileName()).matches())) {
      for (Path abandoned : parts) {
        Files.deleteIfExists(abandoned);
      }
    }
  }
}
