package io.roundhouse;

import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.roster.RailSurvey;
import io.roundhouse.internal.transport.shm.ShmTransport;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;

/** Stands between the ranks and a transport: its devices, ports and links. */
interface Intercepted {
  /** Answers a call that a rank makes on any of them. */
  Object answer(int rank, String method, Callable<Object> real) throws Exception;

  /** The hook for {@link Clusters#runScoped}. */
  static ScopedValue.Carrier shm(Intercepted calls) {
    return of(new ShmTransport(), calls);
  }

  static ScopedValue.Carrier of(Transport real, Intercepted calls) {
    Transport transport = calls.wrap(Transport.class, real, -1, new ConcurrentHashMap<>());
    return ScopedValue.where(RailSurvey.TRANSPORTS, List.of(transport));
  }

  /** Each real object has one stand-in, also where a poll reports it. */
  private <T> T wrap(Class<T> type, Object real, int rank, Map<Object, Object> standIns) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().equals("equals")) {
            return proxy == arguments[0];
          }
          Object[] passed =
              method.getName().equals("poll")
                  ? new Object[] {relay(arguments[0], standIns)}
                  : arguments;
          Object result = answer(rank, method.getName(), () -> method.invoke(real, passed));
          return switch (method.getName()) {
            case "open" ->
                wrap(Device.class, result, ((PortOptions) arguments[1]).rank(), standIns);
            case "ports" ->
                ((List<?>) result)
                    .stream().map(port -> wrap(Port.class, port, rank, standIns)).toList();
            case "createLink" -> wrap(Link.class, result, rank, standIns);
            default -> result;
          };
        };
    return type.cast(standIns.computeIfAbsent(real, _ -> proxy(type, handler)));
  }

  private static Object relay(Object listener, Map<Object, Object> standIns) {
    return proxy(
        PortListener.class,
        (_, method, arguments) -> {
          arguments[0] = standIns.get(arguments[0]);
          return method.invoke(listener, arguments);
        });
  }

  private static Object proxy(Class<?> type, InvocationHandler handler) {
    return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
  }
}
