package io.roundhouse.internal.transport.auth;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.TransportException;
import java.io.DataInput;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SequencedCollection;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One end's part in proving the job's secret, free of I/O. Both ends send a random challenge. The
 * caller answers first, and the callee only to a caller that has proved itself:
 *
 * <pre>
 * answer   | wire version | rank | HMAC(role, both challenges, the addressee, version, rank) |
 * </pre>
 *
 * This format must stay the same in every wire version, so that a mismatch can be named.
 */
public final class Handshake {
  /** Raise it with any change to what ranks send each other. */
  public static final int WIRE_VERSION = 12;

  /** Stands for the rendezvous server where a rank is expected. */
  public static final int SERVER = -1;

  /** How long a callee waits for the caller's proof. */
  public static final Duration PATIENCE = Duration.ofSeconds(30);

  /** How many unproven connections a callee holds beyond one a rank. */
  public static final int SPARE_CONNECTIONS = 64;

  private static final int CHALLENGE_BYTES = 16;
  private static final int CLAIM_BYTES = 2 * Integer.BYTES;
  private static final int ANSWER_BYTES = CLAIM_BYTES + 32;

  private final JobSecret secret;
  private final int version;
  private final int self;
  private final boolean calling;
  private final byte[] challenge = JobSecret.randomBytes(CHALLENGE_BYTES);
  private volatile byte @Nullable [] peerChallenge;
  private int peer;
  private int peerVersion;
  private boolean proven;

  public Handshake(JobSecret secret, int version, int self, boolean calling, int peer) {
    this.secret = secret;
    this.version = version;
    this.self = self;
    this.calling = calling;
    this.peer = peer;
  }

  public static Handshake ofCaller(JobSecret secret, int self, int callee) {
    return new Handshake(secret, WIRE_VERSION, self, true, callee);
  }

  public static Handshake ofCallee(JobSecret secret, int self) {
    return new Handshake(secret, WIRE_VERSION, self, false, SERVER);
  }

  /**
   * Which connection a full callee drops. A rank sends its challenge at once, so silence alone
   * never crowds it out. Silent connections keep half of the places, for ranks whose challenge is
   * on its way.
   */
  public static <T> T firstToDrop(SequencedCollection<T> oldestFirst, Function<T, Handshake> of) {
    List<T> silent = oldestFirst.stream().filter(each -> !of.apply(each).isChallenged()).toList();
    return 2 * silent.size() > oldestFirst.size() ? silent.getFirst() : oldestFirst.getFirst();
  }

  /** What this end sends first. */
  public byte[] opening() {
    return challenge.clone();
  }

  public int expectedBytes() {
    return peerChallenge == null ? CHALLENGE_BYTES : ANSWER_BYTES;
  }

  /** Takes the next {@link #expectedBytes} and returns the reply, which may be empty. */
  public byte[] receive(byte[] bytes) {
    if (peerChallenge == null) {
      peerChallenge = bytes.clone();
      return calling ? answer(bytes) : new byte[0];
    }
    byte[] claim = Arrays.copyOf(bytes, CLAIM_BYTES);
    byte[] proof = Arrays.copyOfRange(bytes, CLAIM_BYTES, ANSWER_BYTES);
    if (!MessageDigest.isEqual(proof, sign(!calling, peerChallenge, challenge, self, claim))) {
      throw new TransportException("the other end does not know the job's secret");
    }
    ByteBuffer fields = ByteBuffer.wrap(claim);
    peerVersion = fields.getInt();
    peer = fields.getInt();
    proven = true;
    return calling ? new byte[0] : answer(peerChallenge);
  }

  /** Runs the whole exchange on a blocking connection. */
  public void run(DataInput input, OutputStream output) throws IOException {
    output.write(opening());
    output.flush();
    while (!proven) {
      byte[] bytes = new byte[expectedBytes()];
      input.readFully(bytes);
      output.write(receive(bytes));
      output.flush();
    }
  }

  /** Whether the other end has sent its challenge. */
  public boolean isChallenged() {
    return peerChallenge != null;
  }

  public boolean isProven() {
    return proven;
  }

  /** A callee knows this only once it is proven. */
  public int peer() {
    return peer;
  }

  /** Called after the last reply is sent, so that both ends learn of a mismatch. */
  public void requireSameVersion() {
    if (peerVersion != version) {
      throw new TransportException(
          "%s speaks wire version %d but %s speaks %d (use one Roundhouse release for the whole job)"
              .formatted(nameOf(peer), peerVersion, nameOf(self), version));
    }
  }

  private byte[] answer(byte[] theirs) {
    byte[] claim = ByteBuffer.allocate(CLAIM_BYTES).putInt(version).putInt(self).array();
    byte[] proof = sign(calling, challenge, theirs, peer, claim);
    return ByteBuffer.allocate(ANSWER_BYTES).put(claim).put(proof).array();
  }

  private byte[] sign(
      boolean byCaller, byte[] signers, byte[] addressees, int addressee, byte[] claim) {
    return secret.sign(
        ByteBuffer.allocate(1 + 2 * CHALLENGE_BYTES + Integer.BYTES + CLAIM_BYTES)
            .put((byte) (byCaller ? 1 : 0))
            .put(signers)
            .put(addressees)
            .putInt(addressee)
            .put(claim)
            .array());
  }

  private static String nameOf(int rank) {
    return rank == SERVER ? "the rendezvous server" : "rank " + rank;
  }
}
