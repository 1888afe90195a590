package io.roundhouse.internal.transport;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The key that only a job's own processes know. Ranks prove it to each other without sending it.
 */
public final class JobSecret {
  private static final String ALGORITHM = "HmacSHA256";
  private static final int KEY_BYTES = 32;
  private static final int LEAST_PHRASE_BYTES = 16;
  private static final int MAX_LINE_BYTES = 256;
  private static final SecureRandom RANDOM = new SecureRandom();

  private static @Nullable JobSecret ofThisProcess;

  private final byte[] key;

  private JobSecret(byte[] key) {
    this.key = key;
  }

  public static JobSecret generate() {
    return new JobSecret(randomBytes(KEY_BYTES));
  }

  /**
   * The key for a secret that a user chose.
   *
   * @param what names the secret's source in an error
   * @throws TransportException if it is too short
   */
  public static JobSecret of(byte[] phrase, String what) {
    if (phrase.length < LEAST_PHRASE_BYTES) {
      throw new TransportException(
          "%s is too short: it has %d bytes, and needs at least %d"
              .formatted(what, phrase.length, LEAST_PHRASE_BYTES));
    }
    return new JobSecret(new JobSecret(phrase).sign(new byte[0]));
  }

  /**
   * Reads the first line of standard input, unless this process has its secret. The rest stays
   * unread.
   */
  public static JobSecret fromStandardInput() {
    return fromLauncher(System.in);
  }

  /** Reads the first line, once for the process. */
  public static synchronized JobSecret fromLauncher(InputStream input) {
    if (ofThisProcess == null) {
      ofThisProcess = readLine(input);
    }
    return ofThisProcess;
  }

  /** The text for {@link #fromStandardInput}, without a line break. */
  public String toLine() {
    return HexFormat.of().formatHex(key);
  }

  @Override
  public String toString() {
    return "JobSecret[hidden]";
  }

  /**
   * The key for calls to one rank's control sockets. Jobs that share a secret file differ in it, so
   * a call to a port that has passed to another job is refused.
   */
  public JobSecret forCallsTo(String socketName) {
    return new JobSecret(sign(socketName.getBytes(StandardCharsets.UTF_8)));
  }

  /** The key of one of the jobs that share this secret. */
  public JobSecret forJob(String name) {
    return forCallsTo("job " + name);
  }

  public static JobSecret readLine(InputStream input) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    try {
      for (int next = input.read();
          next != -1 && next != '\n' && line.size() < MAX_LINE_BYTES;
          next = input.read()) {
        line.write(next);
      }
    } catch (IOException e) {
      throw new TransportException("cannot read the job's secret from standard input: " + e, e);
    }
    String text = line.toString(StandardCharsets.UTF_8).replace("\uFEFF", "").strip();
    if (text.length() != 2 * KEY_BYTES || !text.chars().allMatch(HexFormat::isHexDigit)) {
      throw new TransportException(
          "the first line of standard input must be the job's secret, 64 hexadecimal digits, but it "
              + (text.isEmpty() ? "is empty" : "is something else"));
    }
    return ofDigits(text);
  }

  /** The reverse of {@link #toLine}, for 64 hexadecimal digits. */
  public static JobSecret ofDigits(String digits) {
    return new JobSecret(HexFormat.of().parseHex(digits));
  }

  public static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  public byte[] sign(byte[] message) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(key, ALGORITHM));
      return mac.doFinal(message);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has " + ALGORITHM, e);
    }
  }
}
