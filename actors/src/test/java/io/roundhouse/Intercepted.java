package io.roundhouse;

import io.roundhouse.internal.job.Startup;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.shm.ShmTransport;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.Callable;

/** Stands between the ranks and shared memory: its devices, ports and links. */
interface Intercepted {
  /** Answers a call that a rank makes on any of them. */
  Object answer(int rank, String method, Callable<Object> real) throws Exception;

  /** The hook for {@link Clusters#runScoped}. */
  static ScopedValue.Carrier shm(Intercepted calls) {
    Transport transport = calls.wrap(Transport.class, new ShmTransport(), -1);
    return ScopedValue.where(Startup.TRANSPORTS, List.of(transport));
  }

  private <T> T wrap(Class<T> type, Object real, int rank) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (_, method, arguments) -> {
              Object result = answer(rank, method.getName(), () -> method.invoke(real, arguments));
              return switch (method.getName()) {
                case "open" -> wrap(Device.class, result, ((PortOptions) arguments[1]).rank());
                case "ports" ->
                    ((List<?>) result).stream().map(port -> wrap(Port.class, port, rank)).toList();
                case "createLink" -> wrap(Link.class, result, rank);
                default -> result;
              };
            }));
  }
}
