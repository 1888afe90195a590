package io.roundhouse.internal.transport.launcher;

import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.meeting.Deadline;
import io.roundhouse.internal.transport.meeting.Gathering;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/**
 * The launcher's key-value store, for bytes. They go in hexadecimal under name-0, name-1 and so on,
 * each part behind a letter that says whether it is the last.
 */
final class PmiStore {
  private static final String MORE = "m";
  private static final String LAST = "l";

  private final PmiConnection connection;
  private final String space;
  private final int maxKeyCharacters;
  private final int maxValueCharacters;

  PmiStore(PmiConnection connection, Deadline deadline) {
    this.connection = connection;
    connection.ask("init pmi_version=1 pmi_subversion=1", "response_to_init", deadline);
    PmiReply limits = connection.ask("get_maxes", "maxes", deadline);
    // The launcher's limits count C's terminator.
    maxKeyCharacters = limits.number("keylen_max") - 1;
    maxValueCharacters = limits.number("vallen_max") - 1;
    space = connection.ask("get_my_kvsname", "my_kvsname", deadline).text("kvsname");
  }

  /** Other ranks can get it after the next {@link #barrier}. Each name is put once. */
  void put(String name, byte[] value, Deadline deadline) {
    int offset = 0;
    int part = 0;
    do {
      String key = name + "-" + part++;
      String request = "put kvsname=" + space + " key=" + key + " value=";
      int lineRoom = PmiConnection.MAX_REQUEST_CHARACTERS - ("cmd=" + request).length();
      int roomBytes = (Math.min(maxValueCharacters, lineRoom) - MORE.length()) / 2;
      if (key.length() > maxKeyCharacters || roomBytes < 1) {
        throw new TransportException(
            "the launcher's PMI limits are too small: keys of %d characters and values of %d"
                .formatted(maxKeyCharacters, Math.min(maxValueCharacters, lineRoom)));
      }
      int end = Math.min(value.length, offset + roomBytes);
      String digits = HexFormat.of().formatHex(value, offset, end);
      connection.ask(request + (end < value.length ? MORE : LAST) + digits, "put_result", deadline);
      offset = end;
    } while (offset < value.length);
  }

  void barrier(Deadline deadline) {
    connection.ask("barrier_in", "barrier_out", deadline);
  }

  byte[] get(String name, Deadline deadline) {
    ByteArrayOutputStream value = new ByteArrayOutputStream();
    for (int part = 0; ; part++) {
      String request = "get kvsname=" + space + " key=" + name + "-" + part;
      PmiReply reply = connection.ask(request, "get_result", deadline);
      String text = reply.text("value");
      if (!text.matches("[" + MORE + LAST + "]\\p{XDigit}*") || text.length() % 2 == 0) {
        throw reply.malformed("is not what a rank has put");
      }
      value.writeBytes(HexFormat.of().parseHex(text, 1, text.length()));
      Gathering.requireCardFits(value.size());
      if (text.startsWith(LAST)) {
        return value.toByteArray();
      }
    }
  }
}
