package io.roundhouse.toolkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.roundhouse.ElementType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The start of a NumPy file: a magic string, a version, a length, and then a Python dictionary.
 *
 * @param dtype NumPy's code for the type without its byte order, such as "f8"
 */
record NpyHeader(String dtype, ByteOrder order, boolean isFortran, List<Long> shape) {
  private static final String MAGIC = "\u0093NUMPY";
  private static final int LONGEST = 1 << 20;
  private static final int ALIGNMENT = 64;

  private static final Pattern RECORDS = entry("descr", "\\[");
  private static final Pattern DESCR = entry("descr", "['\"]([<>|=]?)([\\w\\[\\]]{1,20})['\"]");
  private static final Pattern FORTRAN = entry("fortran_order", "(True|False)");

  /** Python 2 ended a long number with an L. */
  private static final Pattern SHAPE = entry("shape", "\\(([\\dL,\\s]{0,2000})\\)");

  private static final Pattern NUMBER = Pattern.compile("\\d+");

  static NpyHeader of(ElementType type, long[] shape) {
    String dtype =
        switch (type) {
          case BYTE, SHORT, INT, LONG -> "i" + type.bytes();
          case FLOAT16, FLOAT, DOUBLE -> "f" + type.bytes();
          case BFLOAT16 ->
              throw new IllegalArgumentException(
                  "NumPy has no BFLOAT16: keep the cells as FLOAT, or view their bits as SHORT");
        };
    return new NpyHeader(
        dtype, ByteOrder.nativeOrder(), false, Arrays.stream(shape).boxed().toList());
  }

  /** Leaves the stream at the first element. */
  static NpyHeader read(InputStream in) throws IOException {
    String magic = new String(in.readNBytes(MAGIC.length()), ISO_8859_1);
    if (!MAGIC.startsWith(magic)) {
      throw new IOException(
          magic.startsWith("PK")
              ? "it is an .npz archive: save one array with numpy.save"
              : magic.startsWith("\u0080")
                  ? "it holds pickled objects: save the array with numpy.save"
                  : "it is not a NumPy .npy file");
    }
    int version = Byte.toUnsignedInt(next(in, 2)[0]);
    if (version < 1 || version > 3) {
      throw new IOException(
          "it has version " + version + " of the format, and only 1 to 3 are known");
    }
    byte[] field = Arrays.copyOf(next(in, version == 1 ? 2 : 4), Long.BYTES);
    long length = ByteBuffer.wrap(field).order(ByteOrder.LITTLE_ENDIAN).getLong();
    if (length > LONGEST) {
      throw new IOException("its header has " + length + " bytes, and the limit is " + LONGEST);
    }
    // Version 3 is UTF-8, but only the names in records go beyond ASCII.
    return parse(new String(next(in, (int) length), ISO_8859_1));
  }

  /** As version 1, which every NumPy reads. */
  ByteBuffer bytes() {
    String dictionary =
        "{'descr': '%s%s', 'fortran_order': False, 'shape': %s, }"
            .formatted(
                dtype.equals("i1") ? "|" : order == ByteOrder.BIG_ENDIAN ? ">" : "<",
                dtype,
                tuple());
    int before = MAGIC.length() + 4;
    String padding = " ".repeat(Math.floorMod(-(before + dictionary.length() + 1), ALIGNMENT));
    byte[] text = (dictionary + padding + "\n").getBytes(ISO_8859_1);
    return ByteBuffer.allocate(before + text.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(MAGIC.getBytes(ISO_8859_1))
        .put(new byte[] {1, 0})
        .putShort((short) text.length)
        .put(text)
        .flip();
  }

  /** The shape as Python prints it. */
  String tuple() {
    return shape.toString().replace('[', '(').replace("]", shape.size() == 1 ? ",)" : ")");
  }

  /** The type as NumPy names it, such as "float64". */
  String typeName() {
    if (!dtype.matches("[fiuc]\\d\\d?")) {
      return dtype.equals("b1") ? "bool" : "'" + dtype + "'";
    }
    String kind = List.of("float", "int", "uint", "complex").get("fiuc".indexOf(dtype.charAt(0)));
    return kind + Byte.SIZE * Integer.parseInt(dtype.substring(1));
  }

  private static NpyHeader parse(String dictionary) throws IOException {
    if (RECORDS.matcher(dictionary).find()) {
      throw new IOException("it holds records with named fields, and not plain numbers");
    }
    Matcher descr = find(DESCR, dictionary, "descr");
    if (descr.group(2).startsWith("O")) {
      throw new IOException("it holds pickled Python objects, and not plain numbers");
    }
    ByteOrder order =
        switch (descr.group(1)) {
          case "<" -> ByteOrder.LITTLE_ENDIAN;
          case ">" -> ByteOrder.BIG_ENDIAN;
          default -> ByteOrder.nativeOrder();
        };
    try {
      return new NpyHeader(
          descr.group(2),
          order,
          find(FORTRAN, dictionary, "fortran_order").group(1).equals("True"),
          NUMBER
              .matcher(find(SHAPE, dictionary, "shape").group(1))
              .results()
              .map(number -> Long.valueOf(number.group()))
              .toList());
    } catch (NumberFormatException e) {
      throw damaged("shape");
    }
  }

  private static Pattern entry(String key, String value) {
    return Pattern.compile("['\"]" + key + "['\"]\\s*+:\\s*+" + value);
  }

  private static Matcher find(Pattern entry, String dictionary, String key) throws IOException {
    Matcher matcher = entry.matcher(dictionary);
    if (!matcher.find()) {
      throw damaged(key);
    }
    return matcher;
  }

  private static IOException damaged(String key) {
    return new IOException("its header is damaged: it has no valid '" + key + "'");
  }

  private static byte[] next(InputStream in, int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new IOException("it is cut short within its header");
    }
    return bytes;
  }
}
