package io.roundhouse.internal.transport.verbs;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.roundhouse.internal.transport.Problem;
import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The exported functions of libibverbs. All take at most six integers or pointers, which x86-64 and
 * AArch64 pass in registers, so one downcall shape serves them all and is linked once. The data
 * path does not come through here: see {@link DataPath}.
 */
enum Verbs {
  IBV_GET_DEVICE_LIST,
  IBV_FREE_DEVICE_LIST,
  IBV_GET_DEVICE_NAME,
  IBV_OPEN_DEVICE,
  IBV_CLOSE_DEVICE,
  IBV_QUERY_DEVICE,
  IBV_QUERY_PORT,
  _IBV_QUERY_GID_EX,
  IBV_QUERY_PKEY,
  IBV_FORK_INIT,
  /** Since rdma-core 35, so it may be absent. */
  IBV_IS_FORK_INITIALIZED,
  IBV_ALLOC_PD,
  IBV_DEALLOC_PD,
  IBV_REG_MR_IOVA2,
  IBV_DEREG_MR,
  IBV_CREATE_COMP_CHANNEL,
  IBV_DESTROY_COMP_CHANNEL,
  IBV_CREATE_CQ,
  IBV_DESTROY_CQ,
  IBV_GET_CQ_EVENT,
  IBV_ACK_CQ_EVENTS,
  IBV_CREATE_SRQ,
  IBV_DESTROY_SRQ,
  IBV_CREATE_QP,
  IBV_MODIFY_QP,

  IBV_DESTROY_QP,
  IBV_GET_ASYNC_EVENT,
  IBV_ACK_ASYNC_EVENT,
  IBV_EVENT_TYPE_STR,
  IBV_WC_STATUS_STR;

  private static final int REGISTERS = 6;

  /** Loads the library at the first call. */
  private static final class Library {
    static final Optional<SymbolLookup> LOOKUP = load();
    static final Map<Verbs, MemorySegment> ADDRESSES = findAll();
    static final ThreadLocal<MemorySegment> ERRNO =
        ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(Linker.Option.captureStateLayout()));
    static final MethodHandle CALL =
        Linker.nativeLinker()
            .downcallHandle(
                FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                Linker.Option.captureCallState("errno"));

    private static Map<Verbs, MemorySegment> findAll() {
      Map<Verbs, MemorySegment> found = new EnumMap<>(Verbs.class);
      for (Verbs function : values()) {
        LOOKUP
            .flatMap(library -> library.find(function.symbol()))
            .ifPresent(address -> found.put(function, address));
      }
      return found;
    }

    private static Optional<SymbolLookup> load() {
      try {
        return Optional.of(SymbolLookup.libraryLookup("libibverbs.so.1", Arena.global()));
      } catch (IllegalArgumentException notLoaded) {
        return Optional.empty();
      }
    }
  }

  /** Why no function may be called on this host. */
  static Optional<Problem> libraryProblem() {
    if (Library.LOOKUP.isEmpty()) {
      return Optional.of(
          new Problem(
              "libibverbs.so.1 cannot be loaded",
              "install rdma-core: libibverbs1 and ibverbs-providers on Debian and Ubuntu,"
                  + " libibverbs on Red Hat"));
    }
    return Arrays.stream(values())
        .filter(function -> !function.isOptional() && !function.exists())
        .findFirst()
        .map(
            function ->
                new Problem(
                    "libibverbs.so.1 has no " + function.symbol(),
                    "install rdma-core 32 or later"));
  }

  /** The errno that this thread's last call left. */
  static int errno() {
    return Library.ERRNO.get().get(JAVA_INT, 0);
  }

  String symbol() {
    return name().toLowerCase(Locale.ROOT);
  }

  private boolean isOptional() {
    return this == IBV_IS_FORK_INITIALIZED;
  }

  boolean exists() {
    return Library.ADDRESSES.containsKey(this);
  }

  /** Calls a function that returns a pointer or nothing. */
  long call(long... arguments) {
    long[] r = Arrays.copyOf(arguments, REGISTERS);
    MemorySegment function = Library.ADDRESSES.getOrDefault(this, MemorySegment.NULL);
    MemorySegment errno = Library.ERRNO.get();
    try {
      return (long) Library.CALL.invokeExact(function, errno, r[0], r[1], r[2], r[3], r[4], r[5]);
    } catch (Throwable e) {
      throw new TransportException("cannot call " + symbol(), e);
    }
  }

  int callForInt(long... arguments) {
    return (int) call(arguments);
  }

  String callForString(long argument) {
    return MemorySegment.ofAddress(call(argument)).reinterpret(Long.MAX_VALUE).getString(0);
  }

  /** Calls a function that returns null and sets errno when it fails. */
  long create(long... arguments) {
    long pointer = call(arguments);
    if (pointer == 0) {
      throw new VerbsException(symbol(), errno());
    }
    return pointer;
  }

  /** Calls a function that returns an errno, or -1 and sets errno, when it fails. */
  void run(long... arguments) {
    int result = callForInt(arguments);
    if (result != 0) {
      throw new VerbsException(symbol(), result > 0 ? result : errno());
    }
  }
}
