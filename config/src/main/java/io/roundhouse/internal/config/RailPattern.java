package io.roundhouse.internal.config;

import java.math.BigInteger;
import java.net.InetAddress;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Selects rails by name or address, wherever the settings name rails. */
public sealed interface RailPattern {

  String text();

  boolean matches(String device, String name, List<InetAddress> addresses);

  /** Throws a SettingsException that says what is wrong with the text. */
  static RailPattern parse(String text) {
    return Block.INTENDED.matcher(text).find() ? Block.parse(text) : Glob.parse(text);
  }

  /** A glob over the name of a device or a rail. */
  record Glob(String text, PathMatcher matcher) implements RailPattern {
    private static final Pattern ONE_WORD = Pattern.compile("\\S+");

    private static Glob parse(String text) {
      if (!ONE_WORD.matcher(text).matches()) {
        throw new SettingsException("\"" + text + "\" is empty or contains a space");
      }
      try {
        return new Glob(text, FileSystems.getDefault().getPathMatcher("glob:" + text));
      } catch (PatternSyntaxException e) {
        throw new SettingsException("\"" + text + "\" is not a glob: " + e.getDescription(), e);
      }
    }

    @Override
    public boolean matches(String device, String name, List<InetAddress> addresses) {
      return matcher.matches(Path.of(device)) || matcher.matches(Path.of(name));
    }
  }

  /** A CIDR block. An address alone is a block of one. */
  record Block(String text, InetAddress network, int hostBits) implements RailPattern {
    /** No rail's name has a slash or two colons, or starts like an IPv4 address. */
    private static final Pattern INTENDED =
        Pattern.compile("/|^\\d+\\.|^[\\p{XDigit}]*:[\\p{XDigit}]*:");

    /** Stricter than InetAddress, which reads 10.1 as 10.0.0.1. */
    private static final Pattern FORM =
        Pattern.compile("(\\d+(?:\\.\\d+){3}|[^/:]*:[^/]*)(?:/(\\d{1,3}))?");

    private static Block parse(String text) {
      Matcher parts = FORM.matcher(text);
      if (!parts.matches()) {
        throw new SettingsException("\"" + text + "\" is not a full address and a prefix length");
      }
      InetAddress network;
      try {
        network = InetAddress.ofLiteral(parts.group(1));
      } catch (IllegalArgumentException e) {
        throw new SettingsException("\"" + text + "\" does not start with an IP address", e);
      }
      int bits = network.getAddress().length * Byte.SIZE;
      int prefix = parts.group(2) == null ? bits : Integer.parseInt(parts.group(2));
      if (prefix > bits) {
        throw new SettingsException("\"" + text + "\" has a prefix of more than " + bits + " bits");
      }
      return new Block(text, network, bits - prefix);
    }

    @Override
    public boolean matches(String device, String name, List<InetAddress> addresses) {
      return addresses.stream().anyMatch(this::contains);
    }

    private boolean contains(InetAddress address) {
      byte[] theirs = address.getAddress();
      byte[] ours = network.getAddress();
      return theirs.length == ours.length
          && new BigInteger(1, theirs).xor(new BigInteger(1, ours)).bitLength() <= hostBits;
    }
  }
}
