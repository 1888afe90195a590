package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Problem;
import io.roundhouse.internal.transport.Survey;
import io.roundhouse.internal.transport.TransportException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds this host's RDMA ports, and what stands in the way of using them. */
final class Surveyor {
  private static final String DEVICE_CURE =
      "make /dev/infiniband/uverbs* readable and writable for this user; in a container, pass"
          + " /dev/infiniband in";

  private Surveyor() {}

  static Survey survey() {
    Optional<Problem> library = Verbs.libraryProblem();
    if (library.isPresent()) {
      return new Survey(List.of(), library);
    }
    List<PortReport> ports = deviceNames().stream().flatMap(name -> ports(name).stream()).toList();
    return new Survey(
        ports, ports.isEmpty() ? Optional.of(whyNoDevice(Path.of("/"))) : Optional.empty());
  }

  private static List<String> deviceNames() {
    try {
      return Context.deviceNames();
    } catch (VerbsException kernelHasNoVerbs) {
      return List.of();
    }
  }

  /** The library lists only devices that it can drive, so the kernel's view tells the rest. */
  static Problem whyNoDevice(Path root) {
    File[] known = root.resolve("sys/class/infiniband").toFile().listFiles();
    if (known == null || known.length == 0) {
      return new Problem(
          "this host has no RDMA device",
          "load the adapter's driver, such as mlx5_ib, or use another transport");
    }
    List<String> names = Stream.of(known).map(File::getName).sorted().toList();
    String kernelHas = "the kernel has " + String.join(", ", names) + ", but ";
    if (!Files.isDirectory(root.resolve("dev/infiniband"))) {
      return new Problem(
          kernelHas + "/dev/infiniband is missing",
          "run `modprobe ib_uverbs`; in a container, pass /dev/infiniband in");
    }
    return new Problem(
        kernelHas + "libibverbs can drive none",
        "install the user-space driver (ibverbs-providers), and " + DEVICE_CURE);
  }

  static Problem whyNotOpened(String device, VerbsException failure) {
    if (failure.errno() == Constants.EACCES || failure.errno() == Constants.EPERM) {
      return new Problem("no permission to open " + device + " in /dev/infiniband", DEVICE_CURE);
    }
    return new Problem(
        "cannot use " + device + ": " + failure.getMessage(),
        "see the kernel's log, and check that ibv_devinfo works");
  }

  private static List<PortReport> ports(String device) {
    try (Context context = Context.open(device)) {
      Context.Limits limits = context.limits();
      if (context.iwarpOrOther()) {
        return unusable(
            device,
            new Problem(
                device + " is not an InfiniBand or RoCE adapter",
                "use another adapter or transport"));
      }
      return IntStream.rangeClosed(1, limits.ports())
          .mapToObj(number -> context.port(number).report())
          .toList();
    } catch (VerbsException e) {
      return unusable(device, whyNotOpened(device, e));
    } catch (TransportException removedMeanwhile) {
      return List.of();
    }
  }

  /** Every device has a first port, which stands for those that cannot be asked about. */
  private static List<PortReport> unusable(String device, Problem problem) {
    return List.of(
        new PortReport(
            device,
            device + ":1",
            List.of(),
            List.of(),
            Optional.of(problem),
            PortReport.UNKNOWN_NODE,
            false));
  }
}
