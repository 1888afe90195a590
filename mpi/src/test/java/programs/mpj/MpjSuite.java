package programs.mpj;

import static programs.mpj.Checks.refused;
import static programs.mpj.Checks.same;

import java.util.Arrays;
import mpi.MPI;

/** Uses all of MPJ Express's interface, on four ranks. */
public final class MpjSuite {
  private MpjSuite() {}

  public static void main(String[] args) {
    same(MPI.Initialized(), false);
    refused("MPI.Init has not been called", MPI.COMM_WORLD::Rank);
    String[] own = args.length > 1 ? MPI.initThread(MPI.THREAD_MULTIPLE, 0, args) : MPI.Init(args);
    same(own, args);
    same(MPI.Initialized() && MPI.isMainThread(), true);
    same(MPI.queryThread(), MPI.THREAD_MULTIPLE);
    same(MPI.Get_processor_name().isEmpty(), false);
    same(MPI.COMM_SELF.Size(), 1);
    same((Integer) MPI.COMM_WORLD.Attr_get(MPI.TAG_UB) >= 32767, true);
    refused("predefined", () -> MPI.COMM_WORLD.Attr_delete(MPI.TAG_UB));
    MPI.Errorhandler_set(MPI.Errorhandler_get());
    double start = MPI.Wtime();
    if (Arrays.asList(args).contains("abort")) {
      MPI.COMM_WORLD.Abort(9);
    }

    new Messages(MPI.COMM_WORLD).run();
    new Collectives(MPI.COMM_WORLD).run();
    new Types(MPI.COMM_WORLD).run();
    new Communicators(MPI.COMM_WORLD).run();

    same(MPI.Wtime() - start > MPI.Wtick(), true);
    System.out.println("rank " + MPI.COMM_WORLD.Rank() + " has passed");
    MPI.Finalize();
    refused("MPI.Finalize has been called", MPI.COMM_WORLD::Barrier);
  }
}
