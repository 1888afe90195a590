package io.roundhouse.internal.transport.meeting;

import io.roundhouse.internal.transport.TransportException;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * What follows the handshake with a rendezvous server. The server keeps the time, because only it
 * knows who is missing. Each allgather is one request and its reply.
 *
 * <pre>
 * request   | job size | timeout | how much of it has passed | card |   in nanoseconds
 * reply     | true | length | each rank's card, all deflated as one |   or   | false | the cause |
 * card      | length | bytes |
 * </pre>
 */
final class RendezvousWire {
  record Request(int size, Deadline deadline, ByteBuffer card) {}

  private RendezvousWire() {}

  static void writeRequest(DataOutput output, int size, Deadline deadline, byte[] card)
      throws IOException {
    output.writeInt(size);
    output.writeLong(TimeUnit.NANOSECONDS.convert(deadline.timeout()));
    output.writeLong(System.nanoTime() - deadline.startNanos());
    writeCard(output, card);
  }

  static Request readRequest(DataInput input) throws IOException {
    int size = input.readInt();
    Duration timeout = Duration.ofNanos(input.readLong());
    long passedNanos = input.readLong();
    Deadline deadline = new Deadline(timeout, System.nanoTime() - passedNanos);
    return new Request(size, deadline, ByteBuffer.wrap(readCard(input)));
  }

  private static void writeCard(DataOutput output, byte[] card) throws IOException {
    output.writeInt(card.length);
    output.write(card);
  }

  private static byte[] readCard(DataInput input) throws IOException {
    int length = input.readInt();
    Gathering.requireCardFits(length);
    byte[] card = new byte[length];
    input.readFully(card);
    return card;
  }

  /** Cards are much alike, so each deflates to a few dozen bytes. */
  static byte[] pack(List<byte[]> cards) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (var output = new DataOutputStream(new DeflaterOutputStream(packed))) {
      for (byte[] card : cards) {
        writeCard(output, card);
      }
    }
    return packed.toByteArray();
  }

  static void writeCards(DataOutput output, byte[] packed) throws IOException {
    output.writeBoolean(true);
    output.writeInt(packed.length);
    output.write(packed);
  }

  static void writeFailure(DataOutput output, String cause) throws IOException {
    output.writeBoolean(false);
    output.writeUTF(cause);
  }

  static List<byte[]> readReply(DataInputStream input, int size) throws IOException {
    if (!input.readBoolean()) {
      throw new TransportException(input.readUTF());
    }
    byte[] packed = input.readNBytes(input.readInt() & Integer.MAX_VALUE);
    List<byte[]> cards = new ArrayList<>(size);
    try (var unpacked =
        new DataInputStream(
            new BufferedInputStream(new InflaterInputStream(new ByteArrayInputStream(packed))))) {
      for (int rank = 0; rank < size; rank++) {
        cards.add(readCard(unpacked));
      }
    }
    return cards;
  }
}
