package io.roundhouse.internal.cli.hosts;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's short form for many names: {@code node[01-04,07]}, {@code rack[1-2]n[1-8]}. */
final class HostRanges {
  static final int MOST_HOSTS = 65_536;

  private static final Pattern BRACKETS = Pattern.compile("\\[([^\\[\\]]*)]");
  private static final Pattern RANGE = Pattern.compile("(\\d{1,18})(?:-(\\d{1,18}))?");

  private HostRanges() {}

  /** Splits at the commas that are outside brackets, and drops empty items. */
  static List<String> split(String list) {
    List<String> items = new ArrayList<>();
    boolean inBrackets = false;
    int start = 0;
    for (int i = 0; i < list.length(); i++) {
      char next = list.charAt(i);
      inBrackets = next == '[' || (inBrackets && next != ']');
      if (next == ',' && !inBrackets) {
        items.add(list.substring(start, i));
        start = i + 1;
      }
    }
    items.add(list.substring(start));
    items.removeIf(String::isEmpty);
    return items;
  }

  static List<String> expand(String pattern) {
    List<String> names = List.of("");
    Matcher brackets = BRACKETS.matcher(pattern);
    int done = 0;
    // What all names go on with. It joins them only when they multiply, so few copies are made.
    StringBuilder shared = new StringBuilder();
    while (brackets.find()) {
      String text = shared.append(pattern, done, brackets.start()).toString();
      List<String> numbers = numbers(pattern, brackets.group(1), MOST_HOSTS / names.size());
      requireShort(pattern, names.getFirst() + text);
      if (numbers.size() == 1) {
        shared.append(numbers.getFirst());
      } else {
        names = names.stream().flatMap(name -> numbers.stream().map(n -> name + text + n)).toList();
        shared.setLength(0);
      }
      done = brackets.end();
    }
    String tail = shared + pattern.substring(done);
    requireShort(pattern, names.getFirst() + tail);
    return names.stream().map(name -> name + tail).toList();
  }

  private static List<String> numbers(String pattern, String ranges, int most) {
    List<String> numbers = new ArrayList<>();
    for (String text : ranges.split(",", -1)) {
      Matcher range = RANGE.matcher(text);
      if (!range.matches()) {
        throw HostsException.about(pattern, "needs numbers in its brackets, as in node[01-04,07]");
      }
      long first = Long.parseLong(range.group(1));
      long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
      if (last < first) {
        throw HostsException.about(pattern, "has a range that runs backwards");
      }
      if (last - first >= most - numbers.size()) {
        throw HostsException.about(
            pattern, "names more than the limit of " + MOST_HOSTS + " hosts");
      }
      for (long number = first; number <= last; number++) {
        String digits = Long.toString(number);
        numbers.add("0".repeat(Math.max(0, range.group(1).length() - digits.length())) + digits);
      }
    }
    return numbers;
  }

  private static void requireShort(String pattern, String name) {
    if (name.length() > Host.LONGEST_NAME) {
      throw HostsException.about(pattern, "is too long for a host name");
    }
  }
}
