package io.roundhouse.internal.objects;

import io.roundhouse.Codec;
import io.roundhouse.RoundhouseException;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The classes that {@link Codec#serializable} decodes. */
public final class AllowedClasses {
  /**
   * With the stand-ins that the JDK writes for its immutable collections, and the arrays that it
   * asks about.
   */
  private static final Pattern PLAIN =
      Pattern.compile(
          "java\\.lang\\.(String|Boolean|Character|Byte|Short|Integer|Long|Float|Double|Number|Enum|Object)"
              + "|java\\.util\\.(Array(List|Deque)|LinkedList|PriorityQueue|(Hash|LinkedHash|Tree)(Map|Set)|EnumMap"
              + "|(Regular|Jumbo)EnumSet|EnumSet\\$SerializationProxy|CollSer|Map\\$Entry|AbstractMap\\$Simple\\w*Entry"
              + "|Arrays\\$ArrayList|ImmutableCollections\\$\\w+|Collections\\$(Empty|Singleton|Unmodifiable|Synchronized)\\w+)");

  private final Map<String, Class<?>> byName = new HashMap<>();
  private final Set<Type> seen = new HashSet<>();

  public AllowedClasses(Class<?> type, Class<?>[] alsoAllowed) {
    add(type);
    for (Class<?> other : alsoAllowed) {
      add(Objects.requireNonNull(other, "an element of alsoAllowed must not be null"));
    }
  }

  /** A program's classes may have a loader that the library's cannot see. */
  @Nullable Class<?> named(String name) {
    return byName.get(name);
  }

  boolean admits(Class<?> type) {
    if (type.isArray()) { // Each element is checked by itself.
      return type.componentType().isInterface() || admits(type.componentType());
    }
    // Classes of java.time are written as this one, and then checked under their own names.
    return type.isPrimitive()
        || type.equals(byName.get(type.getName()))
        || PLAIN.matcher(type.getName()).matches()
        || type.getName().matches("java\\.time\\.(\\w+\\.)?Ser")
        || isKnownException(type);
  }

  /** Any exception may have one of these as its cause. */
  private boolean isKnownException(Class<?> type) {
    return Throwable.class.isAssignableFrom(type)
        && byName.containsKey(Throwable.class.getName())
        && (isOfJdk(type)
            || (RoundhouseException.class.isAssignableFrom(type)
                && type.getPackageName().equals(RoundhouseException.class.getPackageName())));
  }

  private static boolean isOfJdk(Class<?> type) {
    return type.getName().startsWith("java.");
  }

  private void add(@Nullable Type type) {
    if (type == null || !seen.add(type)) {
      return;
    }
    switch (type) {
      case Class<?> array when array.isArray() -> add(array.componentType());
      case Class<?> plain -> addClass(plain);
      case ParameterizedType generic -> {
        add(generic.getRawType());
        addAll(generic.getActualTypeArguments());
      }
      case GenericArrayType array -> add(array.getGenericComponentType());
      case WildcardType wildcard -> addAll(wildcard.getUpperBounds());
      case TypeVariable<?> variable -> addAll(variable.getBounds());
      default -> {}
    }
  }

  private void addClass(Class<?> type) {
    byName.put(type.getName(), type);
    add(type.getGenericSuperclass());
    if (type.isSealed()) {
      addAll(type.getPermittedSubclasses());
    }
    if (Serializable.class.isAssignableFrom(type) && !type.isEnum() && !type.isInterface()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())
            && !Modifier.isTransient(field.getModifiers())) {
          add(field.getGenericType());
        }
      }
      // A class may write other fields than it has, or a nested stand-in in its own place.
      Arrays.stream(ObjectStreamClass.lookup(type).getFields())
          .forEach(field -> add(field.getType()));
      if (isOfJdk(type)
          || Arrays.stream(type.getDeclaredMethods())
              .anyMatch(method -> method.getName().equals("writeReplace"))) {
        Arrays.stream(type.getDeclaredClasses())
            .filter(Serializable.class::isAssignableFrom)
            .forEach(this::add);
      }
    }
  }

  private void addAll(Type[] types) {
    Arrays.stream(types).forEach(this::add);
  }
}
