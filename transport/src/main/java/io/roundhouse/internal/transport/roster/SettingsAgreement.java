package io.roundhouse.internal.transport.roster;

import io.roundhouse.internal.config.SettingsException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Checks that all ranks have the same shared settings. Cards carry only a digest of them. */
public final class SettingsAgreement {
  private SettingsAgreement() {}

  public static long digest(SortedMap<String, String> settings) {
    CRC32 digest = new CRC32();
    digest.update(encode(settings));
    return digest.getValue();
  }

  /**
   * Collective. If a rank differs from rank 0, all ranks find the same one, and those two show
   * their settings in a further exchange.
   *
   * @throws SettingsException with the key and both values
   */
  public static void require(
      Roster roster, SortedMap<String, String> own, Function<byte[], List<byte[]>> allgather) {
    OptionalInt found = roster.firstWithOtherSettings();
    if (found.isEmpty()) {
      return;
    }
    int other = found.getAsInt();
    List<byte[]> shown =
        allgather.apply(roster.rank() == 0 || roster.rank() == other ? encode(own) : new byte[0]);
    Map<String, String> first = decode(shown.getFirst());
    Map<String, String> theirs = decode(shown.get(other));
    String key =
        Stream.concat(first.keySet().stream(), theirs.keySet().stream())
            .filter(it -> !Objects.equals(first.get(it), theirs.get(it)))
            .findFirst()
            .orElseThrow();
    throw new SettingsException(
        "All ranks must agree on %s, but it is %s on rank 0 and %s on rank %d"
            .formatted(key, first.get(key), theirs.get(key), other));
  }

  private static byte[] encode(SortedMap<String, String> settings) {
    StringJoiner text = new StringJoiner("\0");
    settings.forEach((key, value) -> text.add(key + "=" + value));
    return text.toString().getBytes(StandardCharsets.UTF_8);
  }

  private static Map<String, String> decode(byte[] bytes) {
    Map<String, String> settings = new TreeMap<>();
    for (String setting : new String(bytes, StandardCharsets.UTF_8).split("\0", -1)) {
      String[] parts = setting.split("=", 2);
      settings.put(parts[0], parts[1]);
    }
    return settings;
  }
}
