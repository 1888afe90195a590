package io.roundhouse.internal.objects;

import io.roundhouse.Codec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The JDK's serialisation, behind a filter. */
public record SerializingCodec<T>(Class<T> type, AllowedClasses allowed) implements Codec<T> {
  /** A hash table has spare places, but any array is short beside the bytes that fill it. */
  private static final int MOST_ELEMENTS_PER_BYTE = 8;

  public SerializingCodec {
    if (Modifier.isFinal(type.getModifiers()) && !Serializable.class.isAssignableFrom(type)) {
      throw new IllegalArgumentException(
          type.getTypeName() + " must implement Serializable, or have a codec from Codec.of");
    }
  }

  @Override
  public byte[] encode(T value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  @Override
  public T decode(byte[] bytes) {
    List<String> refusals = new ArrayList<>();
    try (ObjectInputStream in = new Input(bytes, allowed)) {
      ObjectInputFilter own =
          found -> {
            Optional<String> refusal = refusal(found, bytes.length);
            refusal.ifPresent(refusals::add);
            return refusal.isPresent()
                ? ObjectInputFilter.Status.REJECTED
                : ObjectInputFilter.Status.ALLOWED;
          };
      // A stream's filter would else replace the one that jdk.serialFilter sets.
      in.setObjectInputFilter(ObjectInputFilter.merge(own, in.getObjectInputFilter()));
      return type.cast(in.readObject());
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalArgumentException(
          refusals.isEmpty()
              ? "the bytes are not a serialised " + type.getName() + ": " + e
              : refusals.getFirst(),
          e);
    }
  }

  private Optional<String> refusal(ObjectInputFilter.FilterInfo found, long streamBytes) {
    Class<?> wanted = found.serialClass();
    if (wanted != null && !allowed.admits(wanted)) {
      return Optional.of(
          "the class %s is not allowed: name it in Codec.serializable, or check that the sender also uses a codec for %s"
              .formatted(wanted.getTypeName(), type.getTypeName()));
    }
    return found.arrayLength() > MOST_ELEMENTS_PER_BYTE * streamBytes
        ? Optional.of(
            "%d bytes cannot hold an array of %d elements"
                .formatted(streamBytes, found.arrayLength()))
        : Optional.empty();
  }

  private static final class Input extends ObjectInputStream {
    private final AllowedClasses allowed;

    Input(byte[] bytes, AllowedClasses allowed) throws IOException {
      super(new ByteArrayInputStream(bytes));
      this.allowed = allowed;
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description)
        throws IOException, ClassNotFoundException {
      String name = description.getName();
      int depth = name.lastIndexOf('[') + 1;
      Class<?> known =
          allowed.named(
              depth > 0 && name.endsWith(";")
                  ? name.substring(depth + 1, name.length() - 1)
                  : name);
      if (known == null) {
        // A rank that shares its JVM has its own copy of the program's classes.
        try {
          return Class.forName(name, false, Thread.currentThread().getContextClassLoader());
        } catch (ClassNotFoundException elsewhere) {
          return super.resolveClass(description);
        }
      }
      for (int dimension = 0; dimension < depth; dimension++) {
        known = known.arrayType();
      }
      return known;
    }
  }
}
