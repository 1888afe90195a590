package io.roundhouse.internal.transport.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.meeting.Variables;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A rank of a job that has no name. Two such jobs at one address would swap ranks, so all must run
 * the same command in the same folder, though each may have its own rank's number in those.
 */
final class SameProgram implements Bootstrap {
  private static final int MOST_WORDS = 64;

  private final Bootstrap meeting;
  private final String program;
  private boolean checked;

  SameProgram(Bootstrap meeting, String program) {
    this.meeting = meeting;
    this.program = program;
  }

  static String ofThisProcess() {
    return "\"%s\" in %s"
        .formatted(System.getProperty("sun.java.command"), System.getProperty("user.dir"));
  }

  @Override
  public List<byte[]> allgather(byte[] card, Duration timeout) {
    if (!checked) {
      requireSameProgram(timeout);
      checked = true;
    }
    return meeting.allgather(card, timeout);
  }

  /** Only digests travel, since an argument may be a password. */
  private void requireSameProgram(Duration timeout) {
    List<byte[]> all = meeting.allgather(digests(), timeout);
    for (int other = 1; other < all.size(); other++) {
      if (!areAlike(
          ByteBuffer.wrap(all.getFirst()).asLongBuffer(),
          ByteBuffer.wrap(all.get(other)).asLongBuffer())) {
        throw new TransportException(
            "ranks 0 and %d run different commands or in different folders, so two jobs may have met at one %s (rank %d runs %s). Give each job its own port, or if these ranks do belong together, set %s to one name for them all"
                .formatted(other, Variables.RENDEZVOUS, rank(), program, Variables.JOB));
      }
    }
  }

  /** Two for each word: of the word as it is, and without this rank's number. */
  private byte[] digests() {
    List<String> words = List.of(program.split("[ /=]", MOST_WORDS));
    ByteBuffer digests = ByteBuffer.allocate(2 * Long.BYTES * words.size());
    for (String word : words) {
      for (String form : List.of(word, word.replaceAll("(?<!\\d)0*" + rank() + "(?!\\d)", "#"))) {
        digests.put(secret().sign(form.getBytes(UTF_8)), 0, Long.BYTES);
      }
    }
    return digests.array();
  }

  private static boolean areAlike(LongBuffer one, LongBuffer other) {
    return one.limit() == other.limit()
        && IntStream.range(0, one.limit() / 2)
            .allMatch(
                word ->
                    one.get(2 * word) == other.get(2 * word)
                        || one.get(2 * word + 1) == other.get(2 * word + 1));
  }

  @Override
  public int rank() {
    return meeting.rank();
  }

  @Override
  public int size() {
    return meeting.size();
  }

  @Override
  public JobSecret secret() {
    return meeting.secret();
  }

  @Override
  public void onJobStarted() {
    meeting.onJobStarted();
  }

  @Override
  public void close() {
    meeting.close();
  }
}
