package io.roundhouse.internal.transport.verbs;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The calls that verbs.h inlines: pointers to the provider's functions, read from a context.
 * Arguments are plain addresses, which spares each call the acquire and release of a shared arena.
 */
final class DataPath {
  // Only polling is critical: Soft-RoCE posts and arms with system calls.
  private static final MethodHandle POLL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_INT, JAVA_LONG),
              Linker.Option.critical(false));
  private static final MethodHandle POST =
      Linker.nativeLinker()
          .downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG));
  private static final MethodHandle NOTIFY =
      Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_INT));

  private final MemorySegment pollCq;
  private final MemorySegment notifyCq;
  private final MemorySegment postSrq;
  private final MemorySegment postReceive;
  private final MemorySegment postSend;

  DataPath(long context) {
    pollCq = MemorySegment.ofAddress(Structs.CONTEXT_POLL_CQ.getAt(context));
    notifyCq = MemorySegment.ofAddress(Structs.CONTEXT_NOTIFY_CQ.getAt(context));
    postSrq = MemorySegment.ofAddress(Structs.CONTEXT_POST_SRQ.getAt(context));
    postReceive = MemorySegment.ofAddress(Structs.CONTEXT_POST_RECEIVE.getAt(context));
    postSend = MemorySegment.ofAddress(Structs.CONTEXT_POST_SEND.getAt(context));
  }

  /** Returns how many completions were written, or a negative number. */
  int poll(long cq, int limit, long completions) {
    try {
      return (int) POLL.invokeExact(pollCq, cq, limit, completions);
    } catch (Throwable e) {
      throw new TransportException("cannot call ibv_poll_cq", e);
    }
  }

  /** Asks for an event at the next completion of any kind. Returns an errno, as the posts do. */
  int requestNotification(long cq) {
    try {
      return (int) NOTIFY.invokeExact(notifyCq, cq, 0);
    } catch (Throwable e) {
      throw new TransportException("cannot call ibv_req_notify_cq", e);
    }
  }

  int postSend(long qp, long request, long rejected) {
    return post(postSend, qp, request, rejected);
  }

  /** The queue is a shared one, or a queue pair. */
  int postReceives(boolean shared, long queue, long requests, long rejected) {
    return post(shared ? postSrq : postReceive, queue, requests, rejected);
  }

  private static int post(MemorySegment function, long queue, long request, long rejected) {
    try {
      return (int) POST.invokeExact(function, queue, request, rejected);
    } catch (Throwable e) {
      throw new TransportException("cannot post a work request", e);
    }
  }
}
