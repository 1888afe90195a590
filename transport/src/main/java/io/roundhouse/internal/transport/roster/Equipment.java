package io.roundhouse.internal.transport.roster;

import io.roundhouse.internal.transport.PortAddress;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The part of a card that is the same for most ranks of a job.
 *
 * @param settings the {@linkplain SettingsAgreement#digest digest} of those that all ranks must
 *     share
 * @param refusals why the rank's other ports are not among the rails
 * @param idleHardware why its RDMA adapters cannot be used, if that is so
 */
public record Equipment(
    List<PortAddress> rails, long settings, String refusals, String idleHardware) {
  /** The rails that lead out of its JVM, unless it has none. */
  List<PortAddress> outerRails() {
    return rails.size() > 1 && rails.getFirst().isInProcess()
        ? rails.subList(1, rails.size())
        : rails;
  }

  void writeTo(DataOutput out) throws IOException {
    out.writeInt(rails.size());
    for (PortAddress rail : rails) {
      out.writeUTF(rail.transport());
      out.writeUTF(rail.name());
      out.writeUTF(rail.network());
      out.writeBoolean(rail.hostLocal());
      out.writeBoolean(rail.remoteMemory());
    }
    out.writeLong(settings);
    out.writeUTF(refusals);
    out.writeUTF(idleHardware);
  }

  static Equipment readFrom(DataInput in) throws IOException {
    List<PortAddress> rails = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      rails.add(
          new PortAddress(
              in.readUTF(), in.readUTF(), in.readUTF(), in.readBoolean(), in.readBoolean()));
    }
    return new Equipment(rails, in.readLong(), in.readUTF(), in.readUTF());
  }

  String describe(int rank) {
    List<String> names = rails.stream().map(PortAddress::name).toList();
    return "Rank "
        + rank
        + " has "
        + names
        + (refusals.isEmpty() ? "" : ", and cannot use " + refusals)
        + ".";
  }
}
