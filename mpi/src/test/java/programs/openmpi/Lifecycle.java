package programs.openmpi;

import java.util.List;
import java.util.Random;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/** What needs a process of its own. It prints what it finds, and then ends as its argument says. */
public final class Lifecycle {
  private Lifecycle() {}

  public static void main(String[] args) throws MPIException {
    int level = MPI.InitThread(args, MPI.THREAD_FUNNELED);
    Comm world = MPI.COMM_WORLD;
    MPI.pControl(1, null);
    if (args[0].equals("forget")) {
      for (int i = 0; i < 50; i++) {
        if (world.getRank() == 0) {
          world.send(new byte[100_000], 100_000, MPI.BYTE, 1, 0);
        } else {
          world.recv(new byte[100_000], 100_000, MPI.BYTE, 0, 0);
        }
      }
      System.out.println("done");
      return;
    }
    if (world.getRank() == 0) {
      System.out.println(
          List.of(
              level == MPI.THREAD_MULTIPLE,
              MPI.isInitialized(),
              MPI.isFinalized(),
              MPI.isThreadMain(),
              MPI.getVersion().getVersion() + "." + MPI.getVersion().getSubVersion(),
              MPI.getLibVersion().split(" ", 2)[0],
              MPI.INFO_ENV.get("host").equals(MPI.getProcessorName()),
              MPI.INFO_ENV.get("maxprocs"),
              world.getAttr(MPI.UNIVERSE_SIZE),
              world.getName(),
              MPI.COMM_SELF.dup().getSize()));
      switch (args[0]) {
        case "fatal" -> world.setErrhandler(MPI.ERRORS_ARE_FATAL);
        case "call" -> world.callErrhandler(MPI.ERR_TAG);
        default -> {}
      }
      try {
        world.recv(new Object[1], 1, MPI.OBJECT, 1, 0);
      } catch (MPIException e) {
        System.out.println("caught: " + e.getMessage());
      }
    } else {
      world.send(new Object[] {new Random()}, 1, MPI.OBJECT, 0, 0);
    }
    world.barrier();
    MPI.Finalize();
  }
}
