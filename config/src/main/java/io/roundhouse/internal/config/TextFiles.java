package io.roundhouse.internal.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Reads and writes the small files that users keep. */
public final class TextFiles {
  private static final int LARGEST_FILE_BYTES = 1 << 20;

  private TextFiles() {}

  /**
   * Returns the text, with line feeds between its lines. A byte-order mark of UTF-8 stays.
   *
   * @param role what errors call the file
   * @throws SettingsException if the file is missing, unreadable or over 1 MiB
   */
  public static String read(Path file, String role) {
    String subject = role + " " + file;
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST_FILE_BYTES + 1);
      if (bytes.length > LARGEST_FILE_BYTES) {
        throw new SettingsException(subject + " is larger than the limit of 1 MiB");
      }
      // HOCON takes a lone carriage return for a space, so a comment would swallow the file.
      return decode(bytes).replaceAll("\r\n?", "\n");
    } catch (NoSuchFileException e) {
      throw new SettingsException(subject + " does not exist", e);
    } catch (AccessDeniedException e) {
      throw new SettingsException(subject + " cannot be read: permission denied", e);
    } catch (IOException e) {
      throw new SettingsException(subject + " cannot be read: " + e.getMessage(), e);
    }
  }

  /** Leaves the old text or the new one, whatever happens. A link is followed. */
  public static void replace(Path file, String text) throws IOException {
    Path target = Files.exists(file) ? file.toRealPath() : file;
    Path draft = target.resolveSibling(".roundhouse-" + UUID.randomUUID());
    try {
      Files.writeString(draft, text, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Windows tools save UTF-16 with a mark. */
  private static String decode(byte[] bytes) {
    int mark = bytes.length < 2 ? 0 : (bytes[0] & 0xff) << 8 | (bytes[1] & 0xff);
    return new String(bytes, mark == 0xfeff || mark == 0xfffe ? UTF_16 : UTF_8);
  }
}
