package io.roundhouse.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.roundhouse.internal.transport.FrameMemory;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A {@link Notice} in its frame.
 *
 * <pre>0 kind | 8 sequence | 16 which notice | 17 its fields; a fault's text runs to the end</pre>
 */
public final class NoticeFrame implements OutgoingFrame {
  private static final String NAME = "a notice";
  private static final int WHICH = 16;
  private static final int MOST_BYTES = 1024;
  private static final int MOST_BYTES_WITHOUT_TEXT = 56;
  private static final byte CREDIT = 1;
  private static final byte DONE = 2;
  private static final byte REJECT = 3;
  private static final byte REVOKE = 4;
  private static final byte CLOSING = 5;
  private static final byte FAREWELL = 6;
  private static final byte INQUIRY = 7;
  private static final byte LINK_LOST = 8;
  private static final byte NEGOTIATION = 9;
  private static final byte ADOPTED = 10;
  private static final byte RETRACT = 11;
  private static final byte RETRACTED = 12;
  private static final byte FAILED = 13;
  private static final byte BALLOT = 14;
  private static final byte QUERY = 15;
  private static final byte ANSWER = 16;
  private static final byte MATCHED = 17;
  private static final byte RELAY = 18;
  private static final byte RELAYED = 19;
  private static final byte RETURNED = 20;
  private static final byte ABORTED = 21;
  private static final byte FELL_BACK = 22;
  private static final byte UNSEND = 23;
  private static final byte HAIL = 24;
  private static final byte PANEL_OFFER = 25;
  private static final byte LEFT_BOARD = 26;

  private final ByteBuffer bytes;

  /** A fault's text is cut to fit {@code maxFrameBytes}. */
  public NoticeFrame(long sequence, Notice notice, int maxFrameBytes) {
    // These come with every few messages, and the others are rare.
    boolean isFrequent =
        notice instanceof Notice.Credit
            || notice instanceof Notice.Matched
            || notice instanceof Notice.Adopted
            || notice instanceof Notice.Done;
    int room = isFrequent ? MOST_BYTES_WITHOUT_TEXT : MOST_BYTES;
    if (notice instanceof Notice.Relay relay) {
      room += relay.ranks().length() / Byte.SIZE;
    } else if (notice instanceof Notice.Ballot ballot) {
      room += ballot.lost().length() / Byte.SIZE;
    }
    bytes = ByteBuffer.allocate(Math.min(room, maxFrameBytes)).order(ByteOrder.LITTLE_ENDIAN);
    bytes.put(0, Frames.NOTICE).putLong(Frames.SEQUENCE, sequence).position(WHICH);
    // A small job sends only these, and a switch over types takes milliseconds to link.
    if (notice instanceof Notice.Credit(boolean collective, long envelopes, long payload)) {
      bytes.put(CREDIT).putInt(collective ? 1 : 0).putLong(envelopes).putLong(payload);
    } else if (notice instanceof Notice.Closing) {
      bytes.put(CLOSING);
    } else if (notice instanceof Notice.Farewell) {
      bytes.put(FAREWELL);
    } else if (notice
        instanceof Notice.PanelOffer(long context, long address, List<Integer> team)) {
      bytes.put(PANEL_OFFER).putLong(context).putLong(address);
      for (int rank : team) {
        bytes.putInt(rank);
      }
    } else {
      putOther(notice);
    }
  }

  private void putOther(Notice notice) {
    switch (notice) {
      case Notice.FellBack(String warning) ->
          putRest(bytes.put(FELL_BACK), warning.getBytes(UTF_8));
      case Notice.Unsend(long context, long message, Fault fault) ->
          put(bytes.put(UNSEND).putLong(context).putLong(message), fault);
      case Notice.Hail(boolean isAnswer) -> bytes.put(HAIL).putInt(isAnswer ? 1 : 0);
      case Notice.Done(long message) -> bytes.put(DONE).putLong(message);
      case Notice.Reject(long message, Fault fault) ->
          put(bytes.put(REJECT).putLong(message), fault);
      case Notice.Revoke(long context, long collective, Fault fault) ->
          put(bytes.put(REVOKE).putLong(context).putLong(collective), fault);
      case Notice.Inquiry(long context, long collective, int source, Signature signature) ->
          bytes
              .put(INQUIRY)
              .putLong(context)
              .putLong(collective)
              .putInt(source)
              .putLong(signature.call())
              .putLong(signature.count());
      case Notice.LinkLost(int rail, long epoch, long chunks) ->
          bytes.put(LINK_LOST).putInt(rail).putLong(epoch).putLong(chunks);
      case Notice.Negotiation(LinkSetup setup) -> putRest(bytes.put(NEGOTIATION), setup.encode());
      case Notice.Adopted(long message) -> bytes.put(ADOPTED).putLong(message);
      case Notice.Retract(Topic topic) -> put(bytes.put(RETRACT), topic);
      case Notice.Retracted(Topic topic) -> put(bytes.put(RETRACTED), topic);
      case Notice.Failed(boolean isVerdict, Fault fault) ->
          put(bytes.put(FAILED).putInt(isVerdict ? 1 : 0), fault);
      case Notice.Ballot ballot ->
          bytes
              .put(BALLOT)
              .putLong(ballot.context())
              .putLong(ballot.number())
              .putInt(ballot.stage().ordinal())
              .putInt(ballot.member())
              .putInt(ballot.proposer())
              .putInt(ballot.flag())
              .put(ballot.lost().toByteArray());
      case Notice.Query(long id, int asker, long context, long collective) ->
          bytes.put(QUERY).putLong(id).putInt(asker).putLong(context).putLong(collective);
      case Notice.Answer answer ->
          putRest(
              bytes
                  .put(ANSWER)
                  .putLong(answer.id())
                  .putInt(answer.asker())
                  .putInt(answer.rank())
                  .putInt(answer.state().ordinal())
                  .putInt(answer.reports() ? 1 : 0),
              answer.waitsIn().getBytes(UTF_8));
      case Notice.Relay(long id, BitSet ranks, Notice relayed) -> {
        byte[] set = ranks.toByteArray();
        bytes.put(RELAY).putLong(id).putInt(set.length).put(set);
        putOther(relayed);
      }
      case Notice.Relayed(long id) -> bytes.put(RELAYED).putLong(id);
      case Notice.Returned(long message, boolean intact) ->
          bytes.put(RETURNED).putLong(message).putInt(intact ? 1 : 0);
      case Notice.Matched(long message) -> bytes.put(MATCHED).putLong(message);
      case Notice.Aborted(int rank, int exitCode, String cause) ->
          putRest(bytes.put(ABORTED).putInt(rank).putInt(exitCode), cause.getBytes(UTF_8));
      case Notice.LeftBoard(long context) -> bytes.put(LEFT_BOARD).putLong(context);
      case Notice.Credit _, Notice.Closing _, Notice.Farewell _, Notice.PanelOffer _ ->
          throw new IllegalArgumentException(notice + " cannot be relayed");
    }
  }

  public static boolean fitsBallot(int members, int maxFrameBytes) {
    return MOST_BYTES_WITHOUT_TEXT + 2L * members / Byte.SIZE <= maxFrameBytes;
  }

  /** Whether a relay to these ranks leaves half of a frame for its notice. */
  public static boolean fitsRelay(BitSet ranks, int maxFrameBytes) {
    return MOST_BYTES_WITHOUT_TEXT + ranks.length() / Byte.SIZE <= maxFrameBytes / 2;
  }

  public static Notice read(FrameMemory ring, int frame, int length) {
    ByteBuffer in = ByteBuffer.wrap(ring.toArray(frame, length)).order(ByteOrder.LITTLE_ENDIAN);
    Frames.requireWhole(NAME, length, WHICH);
    try {
      return getNotice(in.position(WHICH).get(), in);
    } catch (BufferUnderflowException e) {
      throw Frames.malformed(NAME, "is cut short");
    }
  }

  private static Notice getNotice(byte which, ByteBuffer in) {
    return switch (which) {
      case CREDIT -> new Notice.Credit(in.getInt() != 0, in.getLong(), in.getLong());
      case UNSEND -> new Notice.Unsend(in.getLong(), in.getLong(), getFault(in));
      case HAIL -> new Notice.Hail(in.getInt() != 0);
      case DONE -> new Notice.Done(in.getLong());
      case REJECT -> new Notice.Reject(in.getLong(), getFault(in));
      case REVOKE -> new Notice.Revoke(in.getLong(), in.getLong(), getFault(in));
      case INQUIRY ->
          new Notice.Inquiry(
              in.getLong(), in.getLong(), in.getInt(), new Signature(in.getLong(), in.getLong()));
      case LINK_LOST -> new Notice.LinkLost(in.getInt(), in.getLong(), in.getLong());
      case NEGOTIATION -> new Notice.Negotiation(LinkSetup.decode(in.slice(), List.of()));
      case ADOPTED -> new Notice.Adopted(in.getLong());
      case RETRACT -> new Notice.Retract(getTopic(in));
      case RETRACTED -> new Notice.Retracted(getTopic(in));
      case FAILED -> new Notice.Failed(in.getInt() != 0, getFault(in));
      case BALLOT ->
          new Notice.Ballot(
              in.getLong(),
              in.getLong(),
              Frames.constant(NAME, Notice.Ballot.Stage.values(), in.getInt()),
              in.getInt(),
              in.getInt(),
              in.getInt(),
              BitSet.valueOf(in));
      case QUERY -> new Notice.Query(in.getLong(), in.getInt(), in.getLong(), in.getLong());
      case ANSWER ->
          new Notice.Answer(
              in.getLong(),
              in.getInt(),
              in.getInt(),
              Frames.constant(NAME, Notice.Answer.State.values(), in.getInt()),
              in.getInt() != 0,
              UTF_8.decode(in).toString());
      case RELAY -> getRelay(in);
      case RELAYED -> new Notice.Relayed(in.getLong());
      case RETURNED -> new Notice.Returned(in.getLong(), in.getInt() != 0);
      case MATCHED -> new Notice.Matched(in.getLong());
      case ABORTED -> new Notice.Aborted(in.getInt(), in.getInt(), UTF_8.decode(in).toString());
      case FELL_BACK -> new Notice.FellBack(UTF_8.decode(in).toString());
      case PANEL_OFFER -> new Notice.PanelOffer(in.getLong(), in.getLong(), getRanks(in));
      case LEFT_BOARD -> new Notice.LeftBoard(in.getLong());
      case CLOSING -> new Notice.Closing();
      case FAREWELL -> new Notice.Farewell();
      default -> throw Frames.malformed(NAME, "has an unknown number, " + which);
    };
  }

  private static List<Integer> getRanks(ByteBuffer in) {
    List<Integer> ranks = new ArrayList<>();
    while (in.hasRemaining()) {
      ranks.add(in.getInt());
    }
    return ranks;
  }

  private static Notice getRelay(ByteBuffer in) {
    long id = in.getLong();
    int setBytes = in.getInt();
    Frames.requireWhole(NAME, in.remaining(), Integer.toUnsignedLong(setBytes));
    BitSet ranks = BitSet.valueOf(in.slice(in.position(), setBytes));
    byte which = in.position(in.position() + setBytes).get();
    if (which != REVOKE && which != QUERY && which != ABORTED) {
      throw Frames.malformed(NAME, "relays the wrong kind, " + which);
    }
    return new Notice.Relay(id, ranks, getNotice(which, in));
  }

  private static void put(ByteBuffer out, Fault fault) {
    out.putInt(fault.forPeers().kind().ordinal()).putInt(fault.rank());
    putRest(out, fault.reason().getBytes(UTF_8));
  }

  private static void put(ByteBuffer out, Topic topic) {
    out.putLong(topic.context()).putLong(topic.tag()).putInt(topic.collective() ? 1 : 0);
  }

  private static Topic getTopic(ByteBuffer in) {
    return new Topic(in.getLong(), in.getLong(), in.getInt() != 0);
  }

  /** Only text can be too long for the smallest frame. */
  private static void putRest(ByteBuffer out, byte[] rest) {
    out.put(rest, 0, Math.min(rest.length, out.remaining()));
  }

  private static Fault getFault(ByteBuffer in) {
    return new Fault(
        Frames.constant(NAME, Fault.Kind.values(), in.getInt()),
        in.getInt(),
        UTF_8.decode(in).toString(),
        null);
  }

  @Override
  public int frameBytes() {
    return bytes.position();
  }

  @Override
  public void writeTo(FrameMemory ring, int frame) {
    ring.put(frame, bytes.array(), frameBytes());
  }
}
