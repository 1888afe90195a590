package io.roundhouse.internal.transport.launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.InheritedSocket;
import io.roundhouse.internal.transport.os.UnixSocket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;

/** A PMI-1 server as strict as the stricter of Hydra and Slurm in each respect. */
final class FakePmiLauncher implements AutoCloseable {
  final List<String> requests = new CopyOnWriteArrayList<>();

  /** Replies that replace the right ones, by command. */
  final Map<String, String> wrongReplies = new ConcurrentHashMap<>();

  private final int maxValue;
  private final CyclicBarrier barrier;
  private final Map<String, String> pending = new ConcurrentHashMap<>();
  private final Map<String, String> visible = new ConcurrentHashMap<>();
  private final List<UnixSocket> sockets = new ArrayList<>();
  private final List<Thread> threads = new ArrayList<>();

  FakePmiLauncher(int size, int maxValue) {
    this.maxValue = maxValue;
    barrier = new CyclicBarrier(size, () -> visible.putAll(pending));
  }

  /** The socket that a rank would inherit. */
  synchronized InheritedSocket connect() {
    String name = "roundhouse-test-" + UUID.randomUUID();
    try (UnixSocket listener = UnixSocket.listen(name, 1)) {
      UnixSocket rank = UnixSocket.connect(name);
      UnixSocket launcher = listener.accept();
      sockets.addAll(List.of(rank, launcher));
      InheritedSocket served = new InheritedSocket(launcher.descriptor());
      threads.add(Thread.ofPlatform().daemon().start(() -> serve(served)));
      return new InheritedSocket(rank.descriptor());
    }
  }

  @Override
  public synchronized void close() {
    threads.forEach(Thread::interrupt);
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    sockets.forEach(UnixSocket::close);
  }

  private void serve(InheritedSocket socket) {
    try {
      while (!Thread.currentThread().isInterrupted()) {
        String request = new String(socket.receive(20), ISO_8859_1);
        if (!request.isEmpty()) {
          requests.add(request.strip());
          byte[] reply = (answer(request) + "\n").getBytes(ISO_8859_1);
          // In two pieces, as a stream may deliver it.
          socket.send(Arrays.copyOf(reply, 3), 1000);
          socket.send(Arrays.copyOfRange(reply, 3, reply.length), 1000);
        }
      }
    } catch (InterruptedException | BrokenBarrierException | TransportException over) {
      // The test has ended.
    }
  }

  private String answer(String request) throws InterruptedException, BrokenBarrierException {
    if (request.length() > 1024 || !request.endsWith("\n")) {
      return "cmd=not_one_line";
    }
    String command = field(request, "cmd");
    if (wrongReplies.containsKey(command)) {
      return wrongReplies.get(command);
    }
    return switch (command) {
      case "init" -> "cmd=response_to_init pmi_version=1 pmi_subversion=2 rc=0";
      case "get_maxes" -> "cmd=maxes kvsname_max=256 keylen_max=64 vallen_max=" + maxValue;
      case "get_my_kvsname" -> "cmd=my_kvsname kvsname=" + "k".repeat(255);
      case "put" -> {
        String value = field(request, "value");
        boolean taken =
            value.length() < maxValue && pending.putIfAbsent(field(request, "key"), value) == null;
        yield "cmd=put_result rc=" + (taken ? 0 : 1);
      }
      case "barrier_in" -> {
        barrier.await();
        yield "cmd=barrier_out";
      }
      case "get" -> {
        String value = visible.get(field(request, "key"));
        yield "cmd=get_result " + (value == null ? "rc=-1" : "rc=0 msg=success value=" + value);
      }
      case "finalize" -> "cmd=finalize_ack";
      default -> "cmd=unknown";
    };
  }

  private static String field(String request, String name) {
    return (" " + request).replaceFirst("(?s).* " + name + "=(\\S*).*", "$1");
  }
}
