package io.roundhouse.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.roundhouse.internal.transport.LinkOffer;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A message that sets up a link. Each end sends an offer, and is ready once it has the other's.
 * Both ends do the same, so it does not matter which starts, or if both do.
 *
 * @param fromRail the sender's rail, by its index on that rank
 * @param toRail the receiver's
 */
public record LinkSetup(int fromRail, int toRail, long epoch, Step step) {
  private static final String NAME = "a link set-up";
  private static final int HEADER_BYTES = 17;
  private static final byte OFFER = 1;
  private static final byte READY = 2;
  private static final byte BROKEN = 3;
  private static final byte DISMISSED = 4;
  private static final byte JOB_ENDED = 5;

  /** How far the sender has got. */
  public sealed interface Step {}

  /** The sender has made its end. */
  public record Offer(LinkOffer offer) implements Step {}

  /** The sender has connected its end. */
  public record Ready() implements Step {}

  /** The sender has given the link up. */
  public record Broken(String cause) implements Step {}

  /** The sender has given this rank up, and may go on without it. It concerns no one link. */
  public record Dismissed(String cause) implements Step {}

  /** The sender is about to end, because some rank has ended the job. It concerns no one link. */
  public record JobEnded(Notice.Aborted notice) implements Step {}

  public static LinkSetup decode(ByteBuffer in, List<Integer> descriptors) {
    try {
      return new LinkSetup(in.getInt(), in.getInt(), in.getLong(), decodeStep(in, descriptors));
    } catch (BufferUnderflowException e) {
      throw Frames.malformed(NAME, "is cut short");
    }
  }

  private static Step decodeStep(ByteBuffer in, List<Integer> descriptors) {
    byte step = in.get();
    return switch (step) {
      case OFFER -> {
        List<Long> words = new ArrayList<>();
        while (in.hasRemaining()) {
          words.add(in.getLong());
        }
        yield new Offer(new LinkOffer(words, descriptors));
      }
      case READY -> new Ready();
      case DISMISSED -> new Dismissed(UTF_8.decode(in).toString());
      case JOB_ENDED ->
          new JobEnded(new Notice.Aborted(in.getInt(), in.getInt(), UTF_8.decode(in).toString()));
      case BROKEN -> new Broken(UTF_8.decode(in).toString());
      default -> throw Frames.malformed(NAME, "has an unknown step, " + step);
    };
  }

  @SuppressWarnings("ByteBufferBackingArray") // header() allocates the exact size.
  public byte[] encode() {
    return switch (step) {
      case Offer(LinkOffer offer) -> {
        ByteBuffer out = header(OFFER, Long.BYTES * offer.words().size());
        offer.words().forEach(out::putLong);
        yield out.array();
      }
      case Ready() -> header(READY, 0).array();
      case Broken(String cause) -> withText(BROKEN, cause);
      case Dismissed(String cause) -> withText(DISMISSED, cause);
      case JobEnded(Notice.Aborted(int rank, int exitCode, String cause)) -> {
        byte[] text = cause.getBytes(UTF_8);
        ByteBuffer out = header(JOB_ENDED, 2 * Integer.BYTES + text.length);
        yield out.putInt(rank).putInt(exitCode).put(text).array();
      }
    };
  }

  public List<Integer> descriptors() {
    return step instanceof Offer(LinkOffer offer) ? offer.descriptors() : List.of();
  }

  private ByteBuffer header(byte kind, int bodyBytes) {
    ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + bodyBytes);
    return out.putInt(fromRail).putInt(toRail).putLong(epoch).put(kind);
  }

  @SuppressWarnings("ByteBufferBackingArray") // header() allocates the exact size.
  private byte[] withText(byte kind, String cause) {
    byte[] text = cause.getBytes(UTF_8);
    return header(kind, text.length).put(text).array();
  }
}
