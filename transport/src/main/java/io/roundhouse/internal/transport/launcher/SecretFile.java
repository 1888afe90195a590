package io.roundhouse.internal.transport.launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.meeting.Variables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** The secret of a job whose launcher cannot hand one out. */
final class SecretFile {
  private static final int MAX_BYTES = 4096;

  private SecretFile() {}

  /** Reads the file that the environment names, or else the user's own. */
  static JobSecret find(Variables env, boolean oneHost) {
    if (env.has(Variables.SECRET_FILE)) {
      return read(Path.of(env.text(Variables.SECRET_FILE)));
    }
    String home = env.has("HOME") ? env.text("HOME") : System.getProperty("user.home");
    Path own = Path.of(home, ".roundhouse", "secret");
    // Across hosts, making one could give each host a different secret.
    if (!oneHost && !Files.exists(own)) {
      throw new TransportException(
          ("a job that may span hosts needs a secret: set %s to a file that is the same on every"
                  + " host, or put it in %s (make one with: umask 077; openssl rand -hex 32 >FILE)")
              .formatted(Variables.SECRET_FILE, own));
    }
    try {
      if (!Files.exists(own)) {
        create(own);
      }
      if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(own)).endsWith("------")) {
        throw new TransportException(
            "other users have access to the secret file " + own + " (chmod 600 it)");
      }
    } catch (IOException e) {
      throw new TransportException(
          "cannot keep a secret in %s: %s (set %s to a file elsewhere)"
              .formatted(own, describe(e), Variables.SECRET_FILE),
          e);
    }
    return read(own);
  }

  private static JobSecret read(Path file) {
    String what = "the secret file " + file;
    byte[] bytes;
    try (InputStream input = Files.newInputStream(file)) {
      bytes = input.readNBytes(MAX_BYTES + 1);
    } catch (IOException e) {
      throw new TransportException("cannot read " + what + ": " + describe(e), e);
    }
    if (bytes.length > MAX_BYTES) {
      throw new TransportException(what + " has more than " + MAX_BYTES + " bytes");
    }
    return JobSecret.of(withoutWrapping(bytes), what);
  }

  /** Drops what editors add. Latin-1 keeps every byte, so the file need not be text. */
  private static byte[] withoutWrapping(byte[] bytes) {
    String text = new String(bytes, ISO_8859_1);
    if (text.startsWith("\u00FF\u00FE") || text.startsWith("\u00FE\u00FF")) {
      text = new String(new String(bytes, UTF_16).getBytes(UTF_8), ISO_8859_1);
    }
    return text.replaceFirst("^\u00EF\u00BB\u00BF", "")
        .replace("\r\n", "\n")
        .strip()
        .getBytes(ISO_8859_1);
  }

  /** All ranks may try at once. A link appears whole, and only for the first of them. */
  private static void create(Path file) throws IOException {
    Path folder =
        Files.createDirectories(
            file.resolveSibling(""),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    // A temporary file is its owner's alone.
    Path draft = Files.createTempFile(folder, "secret", null);
    try {
      Files.writeString(draft, JobSecret.generate().toLine() + "\n");
      Files.createLink(file, draft);
    } catch (FileAlreadyExistsException anotherRankWasFirst) {
      // Then its secret counts.
    } finally {
      Files.delete(draft);
    }
  }

  private static String describe(IOException e) {
    return switch (e) {
      case NoSuchFileException _ -> "no such file";
      case AccessDeniedException _ -> "permission denied";
      default -> String.valueOf(e.getMessage());
    };
  }
}
