package programs.openmpi;

import static org.assertj.core.api.Assertions.assertThat;
import static programs.openmpi.Ranks.assertRefused;
import static programs.openmpi.Ranks.run;

import java.util.List;
import mpi.CartComm;
import mpi.CartParms;
import mpi.Comm;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.GraphParms;
import mpi.Group;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import org.junit.jupiter.api.Test;

class CommunicatorsTest {
  private static int[] members(Comm comm) {
    int[] ranks = new int[comm.getSize()];
    comm.allGather(
        new int[] {comm.communicator().worldRank(comm.getRank())}, 1, MPI.INT, ranks, 1, MPI.INT);
    return ranks;
  }

  @Test
  void membersAreChosenByColourHostOrGroup() {
    run(
        4,
        world -> {
          int rank = world.getRank();
          assertThat(members(world.split(rank % 2, -rank))).containsExactly(rank % 2 + 2, rank % 2);
          Intracomm host =
              world.splitType(rank == 1 ? MPI.UNDEFINED : Comm.TYPE_SHARED, -rank, MPI.INFO_NULL);
          assertThat(host.Is_null() ? null : members(host))
              .isEqualTo(rank == 1 ? null : new int[] {3, 2, 0});
          Group half = world.getGroup().incl(rank < 2 ? new int[] {1, 0} : new int[] {2, 3});
          assertThat(members(world.create(half)))
              .isEqualTo(rank < 2 ? new int[] {1, 0} : new int[] {2, 3});
          if (rank < 2) {
            Intracomm pair = world.createGroup(half, 5);
            assertThat(members(pair)).containsExactly(1, 0);
            assertRefused(MPI.ERR_GROUP, "lacks", () -> pair.create(world.getGroup()));
            pair.disconnect();
          }
          half.free();
          assertThat(half.isNull()).isTrue();
          assertRefused(MPI.ERR_GROUP, "freed", half::getSize);
        });
  }

  @Test
  void aDuplicateHasTheAttributesTheHandlerAndTheTopology() {
    run(
        2,
        world -> {
          int key = Comm.createKeyval();
          world.setAttr(key, 5);
          world.setErrhandler(MPI.ERRORS_RETURN);
          Intracomm later = world.iDup();
          world.deleteAttr(key);
          Comm.freeKeyval(key);
          assertThat(members(later)).containsExactly(0, 1);
          later.getRequest().waitFor();
          later.callErrhandler(MPI.ERR_COMM);
          later.setName("later");
          assertThat(List.of(later.getAttr(key), later.getName(), later.getErrhandler()))
              .containsExactly(5, "later", MPI.ERRORS_RETURN);
          assertRefused(MPI.ERR_KEYVAL, "key", () -> world.getAttr(key));

          Info info = new Info();
          info.set("hint", "yes");
          CartComm grid = world.createCart(new int[] {2}, new boolean[] {true}, false);
          GraphComm graph = world.createGraph(new int[] {1, 2}, new int[] {1, 0}, false);
          List<Comm> copies =
              List.of(
                  ((Comm) world).clone(),
                  world.dupWithInfo(info),
                  grid.clone(),
                  grid.iDup(),
                  grid.dupWithInfo(info),
                  graph.clone(),
                  graph.iDup(),
                  graph.dupWithInfo(null));
          assertThat(copies)
              .extracting(Comm::getTopology)
              .containsExactly(
                  MPI.UNDEFINED,
                  MPI.UNDEFINED,
                  MPI.CART,
                  MPI.CART,
                  MPI.CART,
                  MPI.GRAPH,
                  MPI.GRAPH,
                  MPI.GRAPH);
          assertThat(copies).allMatch(copy -> Comm.compare(world, copy) == MPI.CONGRUENT);
          assertThat(copies.get(1).getInfo().get("hint")).isEqualTo("yes");
        });
  }

  @Test
  void topologiesTellTheirShapes() {
    run(
        3,
        world -> {
          int rank = world.getRank();
          CartComm grid = world.createCart(new int[] {1, 3}, new boolean[] {false, true}, false);
          assertThat(grid.getTopology()).isEqualTo(MPI.CART);
          CartParms shape = grid.getTopo();
          assertThat(
                  List.of(
                      shape.getDimCount(), shape.getDim(1), shape.getCoord(1), shape.getPeriod(1)))
              .containsExactly(2, 3, rank, true);
          assertThat(List.of(grid.shift(1, 4).getRankSource(), grid.shift(1, 4).getRankDest()))
              .containsExactly((rank + 2) % 3, (rank + 1) % 3);
          assertThat(grid.sub(new boolean[2]).getTopo().getDimCount()).isZero();
          assertThat(world.createCart(new int[0], new boolean[0], false).isNull())
              .isEqualTo(rank > 0);
          assertRefused(
              MPI.ERR_TOPOLOGY,
              "4 ranks",
              () -> world.createCart(new int[] {2, 2}, new boolean[2], false));
          assertRefused(MPI.ERR_DIMS, "[0, 5]", () -> CartComm.createDims(6, new int[] {0, 5}));

          GraphParms oneWay =
              world.createGraph(new int[] {2, 2, 3}, new int[] {1, 2, 2}, false).getDims();
          assertThat(
                  List.of(
                      oneWay.getIndexCount(),
                      oneWay.getIndex(2),
                      oneWay.getEdgeCount(),
                      oneWay.getEdge(0)))
              .containsExactly(3, 3, 3, 1);

          int[] before = {(rank + 2) % 3};
          int[] after = {(rank + 1) % 3};
          int[] everyone = rank == 1 ? new int[] {0, 1, 2} : new int[0];
          List<GraphComm> rings =
              List.of(
                  world
                      .createDistGraph(
                          everyone,
                          new int[] {1, 1, 1},
                          new int[] {1, 2, 0},
                          new int[] {10, 11, 12},
                          MPI.INFO_NULL,
                          false)
                      .dup(),
                  world.createDistGraphAdjacent(
                      before,
                      new int[] {10 + before[0]},
                      after,
                      new int[] {10 + rank},
                      MPI.INFO_NULL,
                      false),
                  world.createDistGraph(
                      before, new int[] {1}, new int[] {rank}, MPI.INFO_NULL, false),
                  world.createDistGraphAdjacent(before, after, MPI.INFO_NULL, false));
          for (GraphComm ring : rings) {
            DistGraphNeighbors own = ring.getDistGraphNeighbors();
            boolean weighted = rings.indexOf(ring) < 2;
            assertThat(
                    List.of(
                        ring.getTopology(),
                        own.isWeighted(),
                        own.getInDegree(),
                        own.getOutDegree(),
                        own.getSource(0),
                        own.getDestination(0),
                        own.getSourceWeight(0),
                        own.getDestinationWeight(0)))
                .containsExactly(
                    MPI.DIST_GRAPH,
                    weighted,
                    1,
                    1,
                    before[0],
                    after[0],
                    weighted ? 10 + before[0] : 1,
                    weighted ? 10 + rank : 1);
          }
        });
  }

  @Test
  void anInfoKeepsItsKeysInOrder() {
    Info info = new Info();
    info.set("b", "1");
    info.set("a", "2");
    Info copy = info.clone();
    info.delete("b");
    assertThat(List.of(info.size(), info.getKey(0), copy.getKey(0))).containsExactly(1, "a", "b");
    assertRefused(MPI.ERR_INFO_NOKEY, "\"b\"", () -> info.delete("b"));
    assertRefused(MPI.ERR_INFO_KEY, "255", () -> info.set("k".repeat(256), ""));
    info.free();
    assertRefused(MPI.ERR_INFO, "freed", info::size);
  }
}
