package io.roundhouse.internal.cli.hosts;

import io.roundhouse.internal.cli.hosts.HostList.Entry;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One line of a hostfile: {@code [user@]host[:slots]}, or several with commas, then options. */
final class HostLine {
  private static final Pattern BRACKETED_IPV6 =
      Pattern.compile("\\[([^\\]:]*+:[^\\]]*+)](?::(.*))?");
  private static final Pattern NAME_AND_SLOTS = Pattern.compile("([^:]*+):([^:]*+)");

  private enum Option {
    SLOTS,
    MAX_SLOTS,
    USER
  }

  private final Map<Option, String> options = new EnumMap<>(Option.class);

  private HostLine() {}

  /** The stream is lazy, so that a caller can stop at its limit. */
  static Stream<Entry> parse(String text) {
    String tidy = text.replaceAll("[\\s\\h\uFEFF]+", " ").replaceAll(" ?([=,]) ?", "$1").strip();
    List<String> words = List.of(tidy.split(" ", -1));
    HostLine line = new HostLine();
    words.stream().skip(1).forEach(line::readOption);
    return HostRanges.split(words.getFirst()).stream().flatMap(line::entries);
  }

  /** Open MPI's options with their other spellings, and Hydra's. */
  private void readOption(String word) {
    int equals = word.indexOf('=');
    String value = word.substring(equals + 1);
    switch (word.substring(0, Math.max(0, equals)).toLowerCase(Locale.ROOT).replace('-', '_')) {
      case "slots", "cpu", "count" -> set(Option.SLOTS, word, value);
      case "max_slots", "slots_max" -> set(Option.MAX_SLOTS, word, value);
      case "user", "username", "user_name" -> set(Option.USER, word, value);
      case "binding", "ifhn" -> {
        // Ranks are not bound to cores, and the rail settings choose the interfaces.
      }
      case "port" ->
          throw HostsException.about(word, "is not supported: set the port in ~/.ssh/config");
      default ->
          throw HostsException.about(
              word,
              "is not one of slots=N, max_slots=N and user=NAME; hosts need commas or new lines between them");
    }
  }

  private void set(Option option, String word, String value) {
    if (options.put(option, value) != null) {
      throw HostsException.about(word, "repeats an option");
    }
  }

  private Stream<Entry> entries(String item) {
    int at = item.lastIndexOf('@');
    Optional<String> user =
        either(
            item,
            Option.USER,
            Optional.of(item).filter(_ -> at >= 0).map(text -> text.substring(0, at)));
    String rest = item.substring(at + 1);
    Optional<Matcher> parts =
        Stream.of(BRACKETED_IPV6, NAME_AND_SLOTS)
            .map(form -> form.matcher(rest))
            .filter(Matcher::matches)
            .findFirst();
    Optional<Integer> most =
        Optional.ofNullable(options.get(Option.MAX_SLOTS)).map(HostLine::count);
    int slots =
        either(item, Option.SLOTS, parts.map(found -> found.group(2)))
            .map(HostLine::count)
            .or(() -> most)
            .orElse(1);
    int mostRanks = most.orElse(Integer.MAX_VALUE);
    if (slots > mostRanks) {
      throw HostsException.about(item, "has more slots than max_slots");
    }
    return HostRanges.expand(parts.map(found -> found.group(1)).orElse(rest)).stream()
        .map(name -> new Entry(new Host(user, name), slots, mostRanks));
  }

  /** What is written with the host's name or as an option. If both, they must agree. */
  private Optional<String> either(String item, Option option, Optional<String> withName) {
    Optional<String> asOption = Optional.ofNullable(options.get(option));
    if (withName.isPresent() && asOption.isPresent() && !withName.equals(asOption)) {
      throw HostsException.about(
          item, "disagrees with its option " + option.name().toLowerCase(Locale.ROOT));
    }
    return withName.or(() -> asOption);
  }

  private static int count(String text) {
    if (!text.matches("\\d{1,6}")) {
      throw HostsException.about(text, "is not a number of slots from 0 to 999999");
    }
    return Integer.parseInt(text);
  }
}
