package io.roundhouse;

import io.roundhouse.internal.objects.AllowedClasses;
import io.roundhouse.internal.objects.SerializingCodec;
import io.roundhouse.internal.objects.Utf8Codec;
import java.util.Objects;
import java.util.function.Function;

/**
 * Turns objects into bytes and back, for an {@link ObjectCommunicator}. Several threads may call it
 * at once. If it throws, the one operation fails with that as its cause.
 *
 * @param <T> the objects' type
 */
public interface Codec<T> {
  /** Text as UTF-8. */
  Codec<String> STRING = new Utf8Codec();

  /** Returns the value's bytes. The array must not be changed afterwards. */
  byte[] encode(T value);

  /** Returns the value that these bytes encode. The value may keep the array. */
  T decode(byte[] bytes);

  /** Makes a codec of two functions, such as those of a JSON or Protocol Buffers library. */
  static <T> Codec<T> of(Function<? super T, byte[]> encode, Function<byte[], ? extends T> decode) {
    Objects.requireNonNull(encode, "encode must not be null");
    Objects.requireNonNull(decode, "decode must not be null");
    return new Codec<>() {
      @Override
      public byte[] encode(T value) {
        return encode.apply(value);
      }

      @Override
      public T decode(byte[] bytes) {
        return decode.apply(bytes);
      }
    };
  }

  /**
   * Uses the JDK's serialisation, and decodes only these classes: the named ones; the declared
   * types of their fields, with type arguments; the permitted subclasses of sealed ones; and the
   * JDK's strings, boxes, arrays and plain collections. Any other class is refused by name.
   *
   * @param alsoAllowed further classes, such as those that implement an interface which a field has
   *     as its type
   * @throws IllegalArgumentException if the type is a record or a final class that is not {@code
   *     Serializable}
   */
  static <T> Codec<T> serializable(Class<T> type, Class<?>... alsoAllowed) {
    return new SerializingCodec<>(
        Objects.requireNonNull(type, "type must not be null"),
        new AllowedClasses(
            type, Objects.requireNonNull(alsoAllowed, "alsoAllowed must not be null")));
  }
}
