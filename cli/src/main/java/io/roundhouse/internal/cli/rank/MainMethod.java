package io.roundhouse.internal.cli.rank;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Calls a main method as {@code java} does: static or not, with or without arguments. */
final class MainMethod {
  private MainMethod() {}

  static void invoke(Class<?> type, String[] arguments) throws ReflectiveOperationException {
    Method main =
        find(type, String[].class)
            .or(() -> find(type))
            .orElseThrow(() -> new NoSuchMethodException(type.getName() + " has no main method"));
    main.setAccessible(true);
    Object receiver = Modifier.isStatic(main.getModifiers()) ? null : instantiate(type);
    main.invoke(receiver, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
  }

  private static Optional<Method> find(Class<?> type, Class<?>... parameters) {
    Stream<Method> ofClasses =
        Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
            .flatMap(owner -> Arrays.stream(owner.getDeclaredMethods()));
    return Stream.concat(ofClasses, Arrays.stream(type.getMethods()))
        .filter(method -> method.getName().equals("main") && method.getReturnType() == void.class)
        .filter(method -> !Modifier.isPrivate(method.getModifiers()))
        .filter(method -> Arrays.equals(method.getParameterTypes(), parameters))
        .findFirst();
  }

  private static Object instantiate(Class<?> type) throws ReflectiveOperationException {
    Constructor<?> constructor =
        Arrays.stream(type.getDeclaredConstructors())
            .filter(candidate -> candidate.getParameterCount() == 0)
            .findFirst()
            .orElseThrow(
                () ->
                    new NoSuchMethodException(
                        type.getName() + " needs a constructor without parameters"));
    constructor.setAccessible(true);
    return constructor.newInstance();
  }
}
