import java.util.*;
import java.util.stream.IntStream;
import mpi.*;

/** Generated programs in MPJ's dialect. docs/from-mpi.md says what they avoid, and why. */
public class MpjScript extends Script {
  private final Intracomm world = MPI.COMM_WORLD;
  private final Datatype[] types = {MPI.BYTE, MPI.CHAR, MPI.SHORT, MPI.INT, MPI.LONG, MPI.FLOAT, MPI.DOUBLE, MPI.BOOLEAN};
  private final int next = (rank + 1) % size;
  private final int previous = (rank + size - 1) % size;

  MpjScript() {
    super(MPI.COMM_WORLD.Rank(), MPI.COMM_WORLD.Size());
  }

  public static void main(String[] arguments) throws Exception {
    String[] own = MPI.Init(arguments);
    MpjScript script = new MpjScript();
    script.run(own, Map.of(
        "messages", script::messages, "buffers", script::buffers, "requests", script::requests,
        "datatypes", script::datatypes, "movements", script::movements, "reductions", script::reductions,
        "groups", script::groups, "grids", script::grids, "graphs", script::graphs, "objects", script::objects));
    MPI.Finalize();
  }

  private void note(String what, Status status, Datatype type) {
    note(what, status.source, status.tag, status.Get_count(type), status.Get_elements(type));
  }

  void messages() {
    int kind = draw(0, 7);
    Datatype type = types[kind];
    int count = draw(1, 20);
    int tag = draw(0, 99);
    Object out = values(ELEMENTS[kind], 30);
    Object in = values(ELEMENTS[kind], 30);
    Request sent = world.Isend(out, draw(0, 5), count, type, next, tag);
    note("Probe", world.Probe(previous, tag), type);
    note("Recv", world.Recv(in, draw(0, 5), count + draw(0, 5), type,
        shared.nextBoolean() ? previous : MPI.ANY_SOURCE, shared.nextBoolean() ? tag : MPI.ANY_TAG), type);
    sent.Wait();
    note("received", show(in), sent.Is_null());
    world.Barrier();
    note("Sendrecv", world.Sendrecv(out, 1, count, type, previous, 1, in, 2, count, type, next, 1), type);
    world.Sendrecv_replace(out, 3, count, type, next, 2, previous, 2);
    note("exchanged", show(in), show(out), world.Iprobe(previous, 100) == null);
    world.Barrier();
  }

  /** When a non-blocking call reads and writes its array. */
  void buffers() {
    int count = shared.nextInt(8) == 0 ? 50_000 : draw(1, 20);
    int[] out = (int[]) values(int.class, count);
    int[] in = new int[count];
    Request received = world.Irecv(in, 0, count, MPI.INT, previous, 0);
    Request sent = shared.nextBoolean() ? world.Isend(out, 0, count, MPI.INT, next, 0) : world.Issend(out, 0, count, MPI.INT, next, 0);
    Arrays.fill(out, 77);
    sent.Wait();
    world.Barrier();
    note("before Wait", show(in));
    note("Wait", received.Wait(), MPI.INT);
    note("after Wait", show(in));
  }

  void requests() {
    Request[] none = {MPI.REQUEST_NULL};
    note("idle", Request.Testany(none) == null, length(Request.Testsome(none)), length(Request.Testall(none)), length(Request.Waitall(none)));
    int count = draw(1, 4);
    int[] in = new int[count];
    Request[] requests = new Request[count];
    Arrays.setAll(requests, i -> world.Irecv(in, i, 1, MPI.INT, previous, i));
    note("waiting", Request.Testany(requests) == null, length(Request.Testsome(requests)), requests[0].Test() == null);
    for (int tag : some(count, count)) {
      world.Barrier();
      world.Send(new int[] {10 * rank + tag}, 0, 1, MPI.INT, next, tag);
      Status status = shared.nextBoolean() ? Request.Waitany(requests) : Request.Waitsome(requests)[0];
      note("ended", status.index, status.tag, requests[tag].Is_null(), in);
    }
    note("done", Request.Testany(requests) == null, length(Request.Testsome(requests)), requests[0].Test() == null);
    Prequest send = world.Send_init(in, 0, 1, MPI.INT, next, 9);
    int[] got = new int[1];
    Prequest receive = world.Recv_init(got, 0, 1, MPI.INT, previous, 9);
    for (int round = 0; round < 2; round++) {
      in[0]++;
      Prequest.Startall(new Prequest[] {receive, send});
      send.Wait();
      note("persistent", receive.Wait().tag, got);
    }
  }

  private static int length(Status[] statuses) {
    return statuses == null ? -1 : statuses.length;
  }

  void datatypes() {
    int kind = draw(0, 7);
    Datatype old = types[kind];
    int[] lengths = draws(draw(1, 3), 2, 3);
    int[] places = IntStream.range(0, lengths.length).map(block -> 5 * block + draw(0, 2)).toArray();
    int form = draw(0, 5);
    Datatype type = switch (form) {
      case 0 -> Datatype.Contiguous(lengths[0], old);
      case 1 -> Datatype.Vector(draw(1, 3), 1, draw(1, 3), old);
      case 2 -> Datatype.Hvector(draw(1, 3), 1, draw(1, 3), old);
      case 3 -> Datatype.Indexed(lengths, places, old);
      case 4 -> Datatype.Hindexed(lengths, places, old);
      default -> Datatype.Struct(lengths, places, Collections.nCopies(lengths.length, old).toArray(new Datatype[0]));
    };
    type.Commit();
    note("form " + form, type.Size(), type.Extent(), type.Lb(), type.Ub());
    int count = form == 1 || form == 2 ? 1 : draw(1, 3);
    Object out = values(ELEMENTS[kind], ROOM);
    Object in = values(ELEMENTS[kind], ROOM);
    world.Sendrecv(out, draw(0, 3), count, type, next, 0, in, 0, count * type.Size(), old, previous, 0);
    note("packed " + form, show(in));
    Status status = world.Sendrecv(out, 0, count, type, next, 0, in, draw(0, 3), count, type, previous, 0);
    note("spread " + form, status.Get_count(type), show(in));
  }

  void movements() {
    int kind = draw(0, 7);
    Datatype type = types[kind];
    int count = draw(1, 4);
    int root = draw(0, size - 1);
    int from = draw(0, 3);
    int to = draw(0, 3);
    int[] counts = draws(size, 1, 4);
    int[] places = places(counts);
    int[] mine = IntStream.range(0, size).map(peer -> counts[rank]).toArray();
    int[] myPlaces = IntStream.range(0, size).map(peer -> 5 * peer).toArray();
    for (int call = 0; call < 9; call++) {
      Object out = values(ELEMENTS[kind], 60);
      Object in = values(ELEMENTS[kind], 60);
      switch (call) {
        case 0 -> world.Bcast(in, to, count, type, root);
        case 1 -> world.Gather(out, 0, count, type, in, 0, count, type, root);
        case 2 -> world.Gatherv(out, from, counts[rank], type, in, to, counts, places, type, root);
        case 3 -> world.Scatter(out, 0, count, type, in, 0, count, type, root);
        case 4 -> world.Scatterv(out, from, counts, places, type, in, to, counts[rank], type, root);
        case 5 -> world.Allgather(out, 0, count, type, in, 0, count, type);
        case 6 -> world.Allgatherv(out, from, counts[rank], type, in, to, counts, places, type);
        case 7 -> world.Alltoall(out, from, count, type, in, to, count, type);
        default -> world.Alltoallv(out, from, mine, myPlaces, type, in, to, counts, places, type);
      }
      note("call " + call, rank == root || (call != 1 && call != 2) ? show(in) : "");
    }
  }

  void reductions() {
    int kind = draw(0, 7);
    Op[] ops = {MPI.MAX, MPI.MIN, MPI.SUM, MPI.PROD, MPI.BAND, MPI.LAND, MPI.LOR, MPI.LXOR};
    int which = kind == 7 ? draw(5, 7) : draw(0, kind >= 5 ? 3 : 4);
    reduce("type " + kind + " op " + which, ELEMENTS[kind], types[kind], ops[which], 1);
    int pair = draw(0, 4);
    reduce("pair " + pair, ELEMENTS[2 + pair], new Datatype[] {MPI.SHORT2, MPI.INT2, MPI.LONG2, MPI.FLOAT2, MPI.DOUBLE2}[pair],
        shared.nextBoolean() ? MPI.MAXLOC : MPI.MINLOC, 2);
  }

  private void reduce(String what, Class<?> element, Datatype type, Op op, int width) {
    int count = draw(1, 5);
    int root = draw(0, size - 1);
    for (int call = 0; call < 3; call++) {
      Object out = values(element, width * count);
      Object in = values(element, width * count);
      switch (call) {
        case 0 -> world.Reduce(out, 0, in, 0, count, type, op, root);
        case 1 -> world.Allreduce(out, 0, in, 0, count, type, op);
        default -> world.Scan(out, 0, in, 0, count, type, op);
      }
      note(what + " call " + call, call > 0 || rank == root ? show(in) : "");
    }
  }

  private int[] members(Group group) {
    return Group.Translate_ranks(group, IntStream.range(0, group.Size()).toArray(), world.Group());
  }

  void groups() {
    Group all = world.Group();
    Group one = all.Incl(some(draw(1, size), size));
    Group other = all.Excl(some(draw(1, size - 1), size));
    note("made", members(one), members(other), one.Rank(), Group.Compare(one, all));
    note("sets", members(Group.Union(one, other)), members(Group.Intersection(one, other)), members(Group.Difference(one, other)));
    note("ranges", members(all.Range_incl(new int[][] {{0, size - 1, 2}})), members(all.Range_excl(new int[][] {{1, size - 1, 2}})));
    note("translated", Group.Translate_ranks(all, IntStream.range(0, size).toArray(), one));
    Intracomm part = world.Split(draws(size, 0, 2)[rank], rank);
    note("Split", members(part.Group()), Comm.Compare(part, world), Comm.Compare(part, part), part.Test_inter(), part.Topo_test() == MPI.UNDEFINED);
    note("clone", Comm.Compare((Comm) world.clone(), world));
    Intracomm made = world.Create(one);
    note("Create", made.Rank(), made.Size());
  }

  void grids() {
    int[] dimensions = dimensions();
    Cartcomm grid = world.Create_cart(dimensions, flags(dimensions.length), false);
    note("Create_cart", grid == null);
    if (grid != null) {
      CartParms all = grid.Get();
      note("Get", all.dims, all.periods, all.coords, grid.Rank(all.coords), grid.Coords(draw(0, grid.Size() - 1)), grid.Topo_test() == MPI.CART);
      int direction = draw(0, dimensions.length - 1);
      int steps = draw(-dimensions[direction], dimensions[direction]);
      ShiftParms shift = grid.Shift(direction, steps);
      note("Shift", all.dims, all.periods, direction, steps, shift.rank_source, shift.rank_dest);
      boolean[] kept = flags(dimensions.length);
      kept[direction] = true;
      note("Sub", members(grid.Sub(kept).Group()));
    }
  }

  void graphs() {
    int[][] graph = graph(draw(2, size));
    Graphcomm made = world.Create_graph(graph[0], graph[1], false);
    note("Create_graph", made == null);
    if (made != null) {
      note("Get", made.Get().index, made.Get().edges, made.Neighbours(made.Rank()), made.Topo_test() == MPI.GRAPH);
    }
  }

  void objects() {
    int count = draw(1, 3);
    Object[] out = IntStream.range(0, count * size).mapToObj(i -> i % 2 == 0 ? rank + "/" + i : new int[] {rank, i}).toArray();
    Object[] in = new Object[count * size + 1];
    Status status = world.Sendrecv(out, 0, count, MPI.OBJECT, next, 0, in, 1, count, MPI.OBJECT, previous, 0);
    note("Sendrecv", status.Get_count(MPI.OBJECT), in);
    world.Allgather(out, 0, count, MPI.OBJECT, in, 0, count, MPI.OBJECT);
    note("Allgather", (Object) in);
    world.Scatter(out, 0, count, MPI.OBJECT, in, 0, count, MPI.OBJECT, draw(0, size - 1));
    world.Bcast(in, 1, count, MPI.OBJECT, draw(0, size - 1));
    note("Scatter and Bcast", (Object) in);
  }
}
