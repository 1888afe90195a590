package io.roundhouse.internal.transport.roster;

import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.control.ControlAddress;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.BitSet;

/**
 * What a rank tells all others when the job starts.
 *
 * <pre>wire version | the equipment's length | equipment | control address, host first | process
 * </pre>
 */
public record Card(Equipment equipment, ControlAddress control, Whereabouts process) {
  private static final int EQUIPMENT = 2 * Integer.BYTES;

  /** The bytes of a card's equipment and host, by which equal ones are found without decoding. */
  record Outline(ByteBuffer equipment, ByteBuffer host) {}

  public byte[] encode() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int equipmentBytes;
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeInt(Handshake.WIRE_VERSION);
      out.writeInt(0);
      equipment.writeTo(out);
      equipmentBytes = out.size() - EQUIPMENT;
      control.writeTo(out);
      out.writeUTF(process.host());
      out.writeLong(process.id());
      byte[] processors = process.processors().toByteArray();
      out.writeShort(processors.length);
      out.write(processors);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ByteBuffer.wrap(bytes.toByteArray()).putInt(Integer.BYTES, equipmentBytes).array();
  }

  public static Card decode(int rank, byte[] bytes) {
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      requireSameVersion(rank, in.readInt());
      in.skipNBytes(Integer.BYTES);
      return new Card(
          Equipment.readFrom(in),
          ControlAddress.readFrom(in),
          new Whereabouts(
              in.readUTF(), in.readLong(), BitSet.valueOf(in.readNBytes(in.readUnsignedShort()))));
    } catch (IOException e) {
      throw damaged(rank, e);
    }
  }

  static Outline outline(int rank, byte[] bytes) {
    ByteBuffer card = ByteBuffer.wrap(bytes);
    try {
      requireSameVersion(rank, card.getInt(0));
      int host = EQUIPMENT + card.getInt(Integer.BYTES);
      return new Outline(
          card.slice(EQUIPMENT, host - EQUIPMENT),
          card.slice(host + Short.BYTES, card.getChar(host)));
    } catch (IndexOutOfBoundsException e) {
      throw damaged(rank, e);
    }
  }

  private static void requireSameVersion(int rank, int version) {
    if (version != Handshake.WIRE_VERSION) {
      throw new TransportException(
          "rank %d speaks wire version %d and this rank %d: run one release of Roundhouse on all"
              .formatted(rank, version, Handshake.WIRE_VERSION));
    }
  }

  private static TransportException damaged(int rank, Exception cause) {
    return new TransportException(
        "rank " + rank + " sent a damaged description of its addresses", cause);
  }
}
