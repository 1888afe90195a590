package io.roundhouse.internal.transport.roster;

import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.control.ControlAddress;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a rank tells all others when the job starts.
 *
 * @param settings those on which all ranks must agree
 * @param refusals why its other ports are not among the rails
 * @param idleHardware why its RDMA adapters cannot be used, if that is so
 */
public record Card(
    ControlAddress control,
    Whereabouts process,
    List<PortAddress> rails,
    SortedMap<String, String> settings,
    String refusals,
    String idleHardware) {

  public byte[] encode() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeInt(Handshake.WIRE_VERSION);
      control.writeTo(out);
      out.writeUTF(process.host());
      out.writeLong(process.id());
      byte[] processors = process.processors().toByteArray();
      out.writeShort(processors.length);
      out.write(processors);
      out.writeInt(rails.size());
      for (PortAddress rail : rails) {
        out.writeUTF(rail.transport());
        out.writeUTF(rail.name());
        out.writeUTF(rail.network());
        out.writeBoolean(rail.hostLocal());
        out.writeBoolean(rail.remoteMemory());
      }
      out.writeInt(settings.size());
      for (Map.Entry<String, String> setting : settings.entrySet()) {
        out.writeUTF(setting.getKey());
        out.writeUTF(setting.getValue());
      }
      out.writeUTF(refusals);
      out.writeUTF(idleHardware);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  public static Card decode(int rank, byte[] bytes) {
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      int version = in.readInt();
      if (version != Handshake.WIRE_VERSION) {
        throw new TransportException(
            "rank %d speaks wire version %d and this rank %d: run one release of Roundhouse on all"
                .formatted(rank, version, Handshake.WIRE_VERSION));
      }
      ControlAddress control = ControlAddress.readFrom(in);
      Whereabouts process =
          new Whereabouts(
              in.readUTF(), in.readLong(), BitSet.valueOf(in.readNBytes(in.readUnsignedShort())));
      List<PortAddress> rails = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        rails.add(
            new PortAddress(
                in.readUTF(), in.readUTF(), in.readUTF(), in.readBoolean(), in.readBoolean()));
      }
      SortedMap<String, String> settings = new TreeMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        settings.put(in.readUTF(), in.readUTF());
      }
      return new Card(control, process, rails, settings, in.readUTF(), in.readUTF());
    } catch (IOException e) {
      throw new TransportException("rank " + rank + " introduced itself with a damaged card", e);
    }
  }

  boolean sharesHostWith(Card other) {
    return control.host().equals(other.control.host());
  }
}
