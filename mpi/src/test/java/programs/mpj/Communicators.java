package programs.mpj;

import static programs.mpj.Checks.holds;
import static programs.mpj.Checks.refused;
import static programs.mpj.Checks.same;

import java.util.stream.IntStream;
import mpi.CartParms;
import mpi.Cartcomm;
import mpi.Comm;
import mpi.Graphcomm;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.ShiftParms;

final class Communicators {
  private final Intracomm world;
  private final int rank;
  private final Group all;

  Communicators(Intracomm world) {
    this.world = world;
    rank = world.Rank();
    all = world.Group();
  }

  void run() {
    groups();
    derived();
    grid();
    graph();
  }

  private void groups() {
    Group some = all.Incl(new int[] {3, 1});
    Group others = all.Excl(new int[] {3, 0});
    holds(members(Group.Union(some, others)), 3, 1, 2);
    holds(members(Group.Intersection(some, others)), 1);
    holds(members(Group.Difference(some, others)), 3);
    holds(members(all.Range_incl(new int[][] {{3, 0, -2}, {0, 1, 2}})), 3, 1, 0);
    holds(members(all.Range_excl(new int[][] {{0, 3, 3}})), 1, 2);
    same(some.Rank(), rank == 3 ? 0 : rank == 1 ? 1 : MPI.UNDEFINED);
    same(Group.Compare(some, all.Incl(new int[] {1, 3})), MPI.SIMILAR);
    same(Group.Compare(Group.Difference(all, all), MPI.GROUP_EMPTY), MPI.IDENT);
    same(Group.Compare(some, others), MPI.UNEQUAL);
    refused("twice", () -> all.Incl(new int[] {1, 1}));
    refused("none with the rank 4", () -> all.Range_incl(new int[][] {{0, Integer.MAX_VALUE, 1}}));
    some.free();
  }

  private void derived() {
    Intracomm copy = (Intracomm) world.clone();
    same(Comm.Compare(world, copy), MPI.CONGRUENT);
    same(Intracomm.Compare(copy, copy), MPI.IDENT);
    same(copy.Test_inter(), false);
    same(copy.Topo_test(), MPI.UNDEFINED);
    copy.Free();
    refused("freed", copy::Barrier);

    Intracomm most = world.Split(rank == 0 ? MPI.UNDEFINED : Integer.MAX_VALUE, -rank);
    Intracomm two = world.Create(all.Incl(new int[] {2, 1}));
    same(
        most == null ? null : members(most.Group()),
        rank == 0 ? MPI.COMM_NULL : new int[] {3, 2, 1});
    same(
        two.Rank() == MPI.UNDEFINED ? null : members(two.Group()),
        rank % 3 == 0 ? MPI.GROUP_NULL : new int[] {2, 1});
  }

  private void grid() {
    int[] dims = new int[2];
    Cartcomm.Dims_create(4, dims);
    Cartcomm grid = (Cartcomm) world.Create_cart(dims, new boolean[] {false, true}, true).clone();
    same(grid.Topo_test(), MPI.CART);
    CartParms shape = grid.Get();
    same(
        new Object[] {shape.dims, shape.periods, shape.coords},
        new Object[] {
          new int[] {2, 2}, new boolean[] {false, true}, new int[] {rank / 2, rank % 2}
        });
    same(grid.Rank(new int[] {1, -1}), 3);
    holds(grid.Coords(2), 1, 0);
    ShiftParms down = grid.Shift(0, 1);
    int[] above = {rank};
    grid.Sendrecv_replace(above, 0, 1, MPI.INT, down.rank_dest, 0, down.rank_source, 0);
    holds(above, rank % 2);
    holds(
        new int[] {down.rank_source, down.rank_dest},
        rank < 2 ? -1 : rank - 2,
        rank < 2 ? rank + 2 : -1);
    holds(members(grid.Sub(new boolean[] {true, false}).Group()), rank % 2, rank % 2 + 2);
    same(grid.Map(new int[] {3}, new boolean[1]), rank < 3 ? rank : MPI.UNDEFINED);
    same(world.Create_cart(new int[] {3}, new boolean[1], false) == null, rank == 3);
    refused("outside the grid", () -> grid.Rank(new int[] {2, 0}));
  }

  private void graph() {
    int[] index = {2, 3, 4, 6};
    int[] edges = {1, 3, 0, 3, 0, 2};
    Graphcomm graph = (Graphcomm) world.Create_graph(index, edges, false).clone();
    same(graph.Topo_test(), MPI.GRAPH);
    same(new Object[] {graph.Get().index, graph.Get().edges}, new Object[] {index, edges});
    holds(graph.Neighbours(3), 0, 2);
    same(graph.Map(index, edges), rank);
  }

  private int[] members(Group group) {
    return Group.Translate_ranks(group, IntStream.range(0, group.Size()).toArray(), all);
  }
}
