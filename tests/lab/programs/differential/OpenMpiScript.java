import java.nio.*;
import java.util.*;
import java.util.stream.IntStream;
import mpi.*;

/** Generated programs in Open MPI's dialect. docs/from-mpi.md says what they avoid, and why. */
public class OpenMpiScript extends Script {
  private static final int[] BYTES = {1, 2, 2, 4, 8, 4, 8, 1};

  private final Intracomm world = MPI.COMM_WORLD;
  private final Datatype[] types = {MPI.BYTE, MPI.CHAR, MPI.SHORT, MPI.INT, MPI.LONG, MPI.FLOAT, MPI.DOUBLE, MPI.BOOLEAN};
  private final int next = (rank + 1) % size;
  private final int previous = (rank + size - 1) % size;

  OpenMpiScript() throws MPIException {
    super(MPI.COMM_WORLD.getRank(), MPI.COMM_WORLD.getSize());
  }

  public static void main(String[] arguments) throws Exception {
    MPI.Init(arguments);
    OpenMpiScript script = new OpenMpiScript();
    script.run(arguments, Map.of(
        "messages", script::messages, "requests", script::requests, "datatypes", script::datatypes,
        "movements", script::movements, "reductions", script::reductions, "locations", script::locations,
        "groups", script::groups, "grids", script::grids, "graphs", script::graphs, "slips", script::slips));
    MPI.Finalize();
  }

  /** The constants' values differ, so they are noted by name. */
  private static String name(int number) {
    return number == MPI.PROC_NULL ? "nobody" : orUndefined(number);
  }

  private static String orUndefined(int number) {
    return number == MPI.UNDEFINED ? "undefined" : "" + number;
  }

  private static int comparison(int result) {
    return List.of(MPI.IDENT, MPI.CONGRUENT, MPI.SIMILAR, MPI.UNEQUAL).indexOf(result);
  }

  private void note(String what, Status status, Datatype type) throws MPIException {
    note(what, status.getSource() == MPI.ANY_SOURCE ? "any" : name(status.getSource()), status.getTag() == MPI.ANY_TAG ? "any" : status.getTag(),
        orUndefined(status.getCount(type)), orUndefined(status.getElements(type)), status.isCancelled());
  }

  private ByteBuffer direct(int bytes) {
    return MPI.newByteBuffer(bytes).put((byte[]) values(byte.class, bytes)).clear();
  }

  private static String show(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.capacity()];
    buffer.get(0, bytes);
    return show(bytes);
  }

  void messages() throws MPIException {
    int kind = draw(0, 7);
    Datatype type = types[kind];
    int count = draw(0, 20);
    int tag = draw(0, 99);
    Object out = values(ELEMENTS[kind], 30);
    Object in = values(ELEMENTS[kind], 30);
    world.send(out, count, type, next, tag);
    note("probe", world.probe(previous, tag), type);
    note("recv", world.recv(in, count + draw(0, 5), type, shared.nextBoolean() ? previous : MPI.ANY_SOURCE, shared.nextBoolean() ? tag : MPI.ANY_TAG), type);
    world.barrier();
    // Open MPI leaves stale bytes in the part of an array that a receive has room for and does not fill.
    note("received", show(head(in, count)));
    note("sendRecv", world.sendRecv(out, count, type, previous, 1, in, count, type, next, 1), type);
    world.sendRecvReplace(out, count, type, next, 2, previous, 2);
    note("nobody", world.sendRecv(out, count, type, MPI.PROC_NULL, 1, direct(160), count, type, MPI.PROC_NULL, 1), type);
    note("exchanged", show(head(in, count)), show(out), world.iProbe(previous, 100) == null);
    world.send(out, count, type, next, 3);
    Message message = new Message();
    note("mProbe", message.mProbe(previous, 3, world), type);
    note("mRecv", message.mRecv(in, count, type), type);
    byte[] packed = new byte[world.packSize(count, type) + 3];
    int end = world.pack(out, count, type, packed, 3);
    note("packed", end, world.unpack(packed, 3, in, count, type), show(packed), show(head(in, count)));
    world.barrier();
  }

  void requests() throws MPIException {
    Request[] none = {MPI.REQUEST_NULL};
    note("idle", orUndefined(Request.testAny(none)), orUndefined(Request.waitAny(none)), Request.testSome(none), Request.waitSome(none), Request.testAll(none));
    int count = draw(1, 4);
    IntBuffer in = MPI.newIntBuffer(count);
    Request[] requests = new Request[count];
    for (int i = 0; i < count; i++) {
      requests[i] = world.iRecv(MPI.slice(in, i), 1, MPI.INT, previous, i);
    }
    note("waiting", orUndefined(Request.testAny(requests)), Request.testSome(requests), Request.testAll(requests), requests[0].test(),
        requests[0].testStatus() == null, Request.testAnyStatus(requests) == null, Request.testAllStatus(requests) == null);
    for (int tag : some(count, count)) {
      world.barrier();
      world.send(new int[] {10 * rank + tag}, 1, MPI.INT, next, tag);
      Status status = shared.nextBoolean() ? Request.waitAnyStatus(requests) : Request.waitSomeStatus(requests)[0];
      note("ended", status.getIndex(), status.getTag(), requests[tag].isNull(), in.get(tag));
    }
    note("again", requests[0].waitStatus(), MPI.INT);
    Request unwanted = world.iRecv(in, 1, MPI.INT, previous, 50);
    unwanted.cancel();
    note("cancelled", unwanted.waitStatus().isCancelled());
    IntBuffer got = MPI.newIntBuffer(1);
    Prequest[] both = {world.recvInit(got, 1, MPI.INT, previous, 9), world.sSendInit(in, 1, MPI.INT, next, 9)};
    for (int round = 0; round < 2; round++) {
      in.put(0, rank + round);
      Prequest.startAll(both);
      note("persistent", Request.waitAllStatus(both)[0].getTag(), got.get(0), both[0].isNull());
    }
  }

  /** Its blocks do not overlap, so that it can also receive. */
  private Datatype derived(Datatype old, int unit, int form) throws MPIException {
    int[] lengths = draws(draw(1, 3), 1, 2);
    int[] places = places(lengths);
    int bytes = old.getExtent() * unit;
    int[] inBytes = Arrays.stream(places).map(place -> place * (bytes + unit)).toArray();
    return switch (form) {
      case 0 -> Datatype.createContiguous(lengths[0], old);
      case 1 -> Datatype.createVector(draw(1, 3), lengths[0], lengths[0] + draw(0, 2), old);
      case 2 -> Datatype.createHVector(draw(1, 3), lengths[0], lengths[0] * bytes + draw(0, 9), old);
      case 3 -> Datatype.createIndexed(lengths, places, old);
      case 4 -> Datatype.createHIndexed(lengths, inBytes, old);
      default -> Datatype.createResized(old, 0, bytes + unit * draw(0, 3));
    };
  }

  void datatypes() throws MPIException {
    int kind = draw(0, 6);
    int[] forms = draws(draw(1, 2), 0, 5);
    Datatype type = types[kind];
    for (int form : forms) {
      type = derived(type, BYTES[kind], form);
    }
    use(Arrays.toString(forms) + " of " + kind, type);
    int[] kinds = draws(draw(1, 3), 0, 6);
    int[] lengths = draws(kinds.length, 1, 2);
    int[] places = Arrays.stream(places(lengths)).map(place -> 8 * place).toArray();
    use("struct of " + Arrays.toString(kinds), Datatype.createStruct(lengths, places, Arrays.stream(kinds).mapToObj(it -> types[it]).toArray(Datatype[]::new)));
  }

  private void use(String what, Datatype type) throws MPIException {
    type.commit();
    note(what, type.getSize(), type.getExtent(), type.getLb(), type.getTrueLb(), type.getTrueExtent());
    int count = draw(1, 3);
    ByteBuffer in = direct(20_000);
    note(what + " status", world.sendRecv(direct(20_000), count, type, next, 0, in, count + 1, type, previous, 0), type);
    note(what + " data", show(in));
  }

  void movements() throws MPIException {
    int kind = draw(0, 7);
    Datatype type = types[kind];
    int count = draw(0, 4);
    int root = draw(0, size - 1);
    int[] counts = draws(size, 0, 4);
    int[] places = places(counts);
    int[] mine = IntStream.range(0, size).map(peer -> counts[rank]).toArray();
    int[] myPlaces = IntStream.range(0, size).map(peer -> 5 * peer).toArray();
    for (int call = 0; call < 13; call++) {
      Object out = values(ELEMENTS[kind], 60);
      Object in = values(ELEMENTS[kind], 60);
      switch (call) {
        case 0 -> world.bcast(in, count, type, root);
        case 1 -> world.gather(out, count, type, in, count, type, root);
        case 2 -> world.gatherv(out, counts[rank], type, in, counts, places, type, root);
        case 3 -> world.scatter(out, count, type, in, count, type, root);
        case 4 -> world.scatterv(out, counts, places, type, in, counts[rank], type, root);
        case 5 -> world.allGather(out, count, type, in, count, type);
        case 6 -> world.allGatherv(out, counts[rank], type, in, counts, places, type);
        case 7 -> world.allToAll(out, count, type, in, count, type);
        case 8 -> world.allToAllv(out, mine, myPlaces, type, in, counts, places, type);
        case 9 -> world.gather(in, count, type, root);
        case 10 -> world.scatter(in, count, type, root);
        case 11 -> world.allGather(in, count, type);
        default -> world.allGatherv(in, counts, places, type);
      }
      note("call " + call, show(in));
    }
  }

  void reductions() throws MPIException {
    int kind = draw(0, 7);
    Op[] ops = {MPI.MAX, MPI.MIN, MPI.SUM, MPI.PROD, MPI.BAND, MPI.BOR, MPI.BXOR, MPI.LAND, MPI.LOR, MPI.LXOR};
    int which = kind == 7 ? draw(7, 9) : draw(0, kind >= 5 ? 3 : 9);
    Datatype type = types[kind];
    Op op = ops[which];
    int count = draw(1, 3);
    int root = draw(0, size - 1);
    int[] counts = draws(size, 0, 3);
    for (int call = 0; call < 9; call++) {
      Object out = values(ELEMENTS[kind], 3 * size);
      Object in = values(ELEMENTS[kind], 3 * size);
      switch (call) {
        case 0 -> world.reduce(out, in, count, type, op, root);
        case 1 -> world.allReduce(out, in, count, type, op);
        case 2 -> world.scan(out, in, count, type, op);
        case 3 -> world.exScan(out, in, count, type, op);
        case 4 -> world.reduceScatter(out, in, counts, type, op);
        case 5 -> world.reduceScatterBlock(out, in, count, type, op);
        case 6 -> world.allReduce(in, count, type, op);
        case 7 -> world.reduce(in, count, type, op, root);
        default -> Comm.reduceLocal(out, in, count, type, op);
      }
      note("type " + kind + " op " + which + " call " + call, call == 3 && rank == 0 ? "" : show(in));
    }
  }

  void locations() throws MPIException {
    Op op = shared.nextBoolean() ? MPI.MAXLOC : MPI.MINLOC;
    int[] pairs = (int[]) values(int.class, 6);
    ByteBuffer bytes = MPI.newByteBuffer(24);
    bytes.asIntBuffer().put(pairs);
    world.allReduce(bytes, 3, MPI.INT2, op);
    ByteBuffer located = MPI.newByteBuffer(MPI.DOUBLE_INT.getExtent());
    DoubleInt.Data pair = MPI.doubleInt.getData(located);
    pair.putValue(pairs[0] % (rank + 2));
    pair.putIndex(size - rank);
    world.allReduce(located, 1, MPI.DOUBLE_INT, op);
    double[] complex = (double[]) values(double.class, 4);
    world.allReduce(complex, 2, MPI.DOUBLE_COMPLEX, shared.nextBoolean() ? MPI.SUM : MPI.PROD);
    note("results", show(bytes), show(located), show(complex));
    for (Datatype type : List.of(MPI.INT2, MPI.SHORT_INT, MPI.LONG_INT, MPI.FLOAT_INT, MPI.DOUBLE_INT, MPI.FLOAT_COMPLEX, MPI.BOOLEAN, MPI.CHAR)) {
      note("sizes", type.getSize(), type.getExtent());
    }
  }

  private List<String> members(Group group) throws MPIException {
    return Arrays.stream(Group.translateRanks(group, IntStream.range(0, group.getSize()).toArray(), world.getGroup())).mapToObj(OpenMpiScript::name).toList();
  }

  private Object describe(Comm made) throws MPIException {
    return made.isNull() ? "null" : List.of(made.getRank(), members(made.getGroup()), comparison(Comm.compare(made, world)));
  }

  void groups() throws MPIException {
    Group all = world.getGroup();
    Group one = all.incl(some(draw(0, size), size));
    Group other = all.excl(some(draw(0, size), size));
    note("made", members(one), members(other), name(one.getRank()), comparison(Group.compare(one, other)), comparison(Group.compare(one, all)));
    note("sets", members(Group.union(one, other)), members(Group.intersection(one, other)), members(Group.difference(one, other)));
    note("ranges", members(all.rangeIncl(new int[][] {{size - 1, 0, -2}})), members(all.rangeExcl(new int[][] {{1, size - 1, 2}})));
    note("create", describe(world.create(one)), describe(world.createGroup(other, 3)), describe(world.dup()));
    int colour = draws(size, -1, 2)[rank];
    note("split", describe(world.split(colour < 0 ? MPI.UNDEFINED : colour, draws(size, -1, 1)[rank])));
    note("splitType", describe(world.splitType(Comm.TYPE_SHARED, -rank, MPI.INFO_NULL)));
  }

  void grids() throws MPIException {
    int[] chosen = new int[draw(1, 3)];
    CartComm.createDims(draw(1, 400), chosen);
    note("createDims", chosen);
    int[] dimensions = dimensions();
    CartComm grid = world.createCart(dimensions, flags(dimensions.length), false);
    note("createCart", describe(grid));
    if (!grid.isNull()) {
      int direction = draw(0, dimensions.length - 1);
      CartParms all = grid.getTopo();
      int[] coordinates = grid.getCoords(draw(0, grid.getSize() - 1));
      coordinates[direction] += all.getPeriod(direction) ? draw(-3, 3) : 0;
      ShiftParms shift = grid.shift(direction, draw(-3, 3));
      note("grid", all.getDim(direction), all.getCoord(direction), grid.getRank(coordinates), name(shift.getRankSource()), name(shift.getRankDest()));
      note("sub", describe(grid.sub(flags(dimensions.length))));
      ByteBuffer in = direct(8 * dimensions.length);
      grid.neighborAllGather(new int[] {rank + 1}, 1, MPI.INT, in, 1, MPI.INT);
      note("neighbours", show(in));
    }
  }

  void graphs() throws MPIException {
    int[][] graph = graph(draw(2, size));
    GraphComm made = world.createGraph(graph[0], graph[1], false);
    note("createGraph", describe(made));
    if (!made.isNull()) {
      int[] neighbours = made.getNeighbors(made.getRank());
      int[] in = new int[neighbours.length];
      made.neighborAllToAll(values(int.class, in.length), 1, MPI.INT, in, 1, MPI.INT);
      note("graph", made.getDims().getIndexCount(), made.getDims().getEdgeCount(), neighbours, in);
    }
    GraphComm ring = world.createDistGraphAdjacent(new int[] {previous}, new int[] {4}, new int[] {next}, new int[] {4}, MPI.INFO_NULL, false);
    DistGraphNeighbors edges = ring.getDistGraphNeighbors();
    note("ring", edges.getInDegree(), edges.getSource(0), edges.getDestination(0), edges.getSourceWeight(0), ring.getTopology() == MPI.DIST_GRAPH);
  }

  /** Calls that break MPI's rules, but move the right data in Open MPI. */
  void slips() throws MPIException {
    world.sendRecv(Integer.valueOf(0), 0, MPI.INT, next, 1, "none", 0, MPI.INT, previous, 1);
    int root = draw(0, size - 1);
    int[] counts = draws(size, 1, 3);
    int[] places = places(counts);
    Object out = values(int.class, 30);
    int[] in = new int[4];
    world.scatterv(out, counts, places, MPI.INT, in, 4, MPI.INT, root);
    note("scatterv into more", head(in, counts[rank]));
    world.bcast(null, 0, MPI.INT, root);
  }
}
