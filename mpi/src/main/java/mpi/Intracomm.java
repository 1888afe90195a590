package mpi;

import io.roundhouse.Communicator;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A communicator that can make others. Where a rank is no member of the new one, Open MPI's dialect
 * gives it one that {@link #isNull}, and MPJ's gives it null, except in {@link #Create}. Ranks are
 * never reordered.
 */
public class Intracomm extends Comm {
  Intracomm() {}

  /** Returns a view of a Roundhouse communicator, for the parts of a program that expect MPI's. */
  public static Intracomm of(Communicator communicator) {
    Intracomm view = new Intracomm();
    view.bind(Objects.requireNonNull(communicator, "communicator"));
    return view;
  }

  @Override
  public Intracomm clone() {
    return dup();
  }

  @Override
  public Intracomm dup() {
    return (Intracomm) super.dup();
  }

  @Override
  public Intracomm iDup() {
    return (Intracomm) super.iDup();
  }

  @Override
  public Intracomm dupWithInfo(@Nullable Info info) {
    return (Intracomm) super.dupWithInfo(info);
  }

  public Intracomm split(int colour, int key) {
    return child(new Intracomm(), () -> part(colour, key));
  }

  public Intracomm splitType(int splitType, int key, @Nullable Info info) {
    return child(
        new Intracomm(),
        () -> {
          if (splitType != TYPE_SHARED && splitType != MPI.UNDEFINED) {
            throw new MPIException(
                MPI.ERR_ARG,
                "The split type is Comm.TYPE_SHARED or MPI.UNDEFINED, not " + splitType);
          }
          try (Communicator host = Waiting.join(communicator().splitByHost())) {
            return of(host).part(splitType, key);
          }
        });
  }

  /** All ranks call it. */
  public Intracomm create(Group group) {
    return child(
        new Intracomm(),
        () -> {
          int[] ranks = Group.ranksWithin(group, communicator());
          return part(group.getRank() == MPI.UNDEFINED ? MPI.UNDEFINED : ranks[0], group.getRank());
        });
  }

  /** Only the group's members need to call it. */
  public Intracomm createGroup(Group group, int tag) {
    return child(
        new Intracomm(),
        () -> {
          int[] ranks = Group.ranksWithin(group, communicator());
          return group.getRank() == MPI.UNDEFINED
              ? Optional.empty()
              : Optional.of(Waiting.join(communicator().among(ranks, tag)));
        });
  }

  public CartComm createCart(int[] dims, boolean[] periods, boolean reorder) {
    return child(new CartComm(dims.length), () -> grid(dims, periods));
  }

  public GraphComm createGraph(int[] index, int[] edges, boolean reorder) {
    GraphParms graph = call(() -> new GraphParms(index, edges));
    return child(new GraphComm(graph), () -> graph(graph));
  }

  /** Any rank may name any edges: so many from each of these sources. */
  public GraphComm createDistGraph(
      int[] sources,
      int[] degrees,
      int[] destinations,
      int[] weights,
      @Nullable Info info,
      boolean reorder) {
    return distributed(
        () -> DistGraphNeighbors.collect(communicator(), sources, degrees, destinations, weights));
  }

  public GraphComm createDistGraph(
      int[] sources, int[] degrees, int[] destinations, @Nullable Info info, boolean reorder) {
    return distributed(
        () -> DistGraphNeighbors.collect(communicator(), sources, degrees, destinations, null));
  }

  /** Each rank names its own edges. */
  public GraphComm createDistGraphAdjacent(
      int[] sources,
      int[] sourceWeights,
      int[] destinations,
      int[] destWeights,
      @Nullable Info info,
      boolean reorder) {
    return distributed(
        () -> new DistGraphNeighbors(sources, sourceWeights, destinations, destWeights));
  }

  public GraphComm createDistGraphAdjacent(
      int[] sources, int[] destinations, @Nullable Info info, boolean reorder) {
    return distributed(() -> new DistGraphNeighbors(sources, null, destinations, null));
  }

  public @Nullable Intracomm Split(int colour, int key) {
    return orNull(split(colour, key));
  }

  /**
   * As in MPJ Express, a rank outside the group gets one that tells only its size, and the rank -1.
   */
  public Intracomm Create(Group group) {
    Intracomm made = create(group);
    int members = group.getSize();
    return !made.isNull()
        ? made
        : new Intracomm() {
          @Override
          public int Rank() {
            return MPI.UNDEFINED;
          }

          @Override
          public int Size() {
            return members;
          }
        };
  }

  public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) {
    return orNull(child(new Cartcomm(dims.length), () -> grid(dims, periods)));
  }

  public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
    GraphParms graph = call(() -> new GraphParms(index, edges));
    return orNull(child(new Graphcomm(graph), () -> graph(graph)));
  }

  // MPJ's collectives. One array may serve both to send and to receive.

  public void Barrier() {
    barrier();
  }

  public void Bcast(@Nullable Object buf, int offset, int count, Datatype type, int root) {
    start(() -> movements().broadcastUpTo(Region.at(buf, offset, count, type), root)).waitFor();
  }

  public void Gather(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      @Nullable Datatype recvtype,
      int root) {
    start(
            () ->
                movements()
                    .gather(
                        Region.at(sendbuf, sendoffset, sendcount, sendtype),
                        () ->
                            Blocks.equal(
                                Region.at(recvbuf, recvoffset, recvcount, recvtype), size()),
                        false,
                        root))
        .waitFor();
  }

  public void Gatherv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype,
      int root) {
    start(
            () ->
                movements()
                    .gather(
                        Region.at(sendbuf, sendoffset, sendcount, sendtype),
                        () ->
                            Blocks.of(
                                Region.at(recvbuf, recvoffset, 0, recvtype),
                                recvcounts,
                                rdispls,
                                size()),
                        true,
                        root))
        .waitFor();
  }

  public void Scatter(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root) {
    start(
            () ->
                movements()
                    .blocking()
                    .scatter(
                        () ->
                            Blocks.equal(
                                Region.at(sendbuf, sendoffset, sendcount, sendtype), size()),
                        Region.at(recvbuf, recvoffset, recvcount, recvtype),
                        false,
                        root))
        .waitFor();
  }

  public void Scatterv(
      @Nullable Object sendbuf,
      int sendoffset,
      int @Nullable [] sendcounts,
      int @Nullable [] sdispls,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root) {
    start(
            () ->
                movements()
                    .blocking()
                    .scatter(
                        () ->
                            Blocks.of(
                                Region.at(sendbuf, sendoffset, 0, sendtype),
                                sendcounts,
                                sdispls,
                                size()),
                        Region.at(recvbuf, recvoffset, recvcount, recvtype),
                        true,
                        root))
        .waitFor();
  }

  public void Allgather(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype) {
    start(
            () ->
                movements()
                    .allgather(
                        Region.at(sendbuf, sendoffset, sendcount, sendtype),
                        Blocks.equal(Region.at(recvbuf, recvoffset, recvcount, recvtype), size()),
                        false))
        .waitFor();
  }

  public void Allgatherv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype) {
    start(
            () ->
                movements()
                    .allgather(
                        Region.at(sendbuf, sendoffset, sendcount, sendtype),
                        Blocks.of(
                            Region.at(recvbuf, recvoffset, 0, recvtype),
                            recvcounts,
                            rdispls,
                            size()),
                        true))
        .waitFor();
  }

  public void Alltoall(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype) {
    start(
            () ->
                movements()
                    .alltoall(
                        Blocks.equal(Region.at(sendbuf, sendoffset, sendcount, sendtype), size()),
                        Blocks.equal(Region.at(recvbuf, recvoffset, recvcount, recvtype), size()),
                        false))
        .waitFor();
  }

  public void Alltoallv(
      @Nullable Object sendbuf,
      int sendoffset,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype) {
    start(
            () ->
                movements()
                    .alltoall(
                        Blocks.of(
                            Region.at(sendbuf, sendoffset, 0, sendtype),
                            sendcounts,
                            sdispls,
                            size()),
                        Blocks.of(
                            Region.at(recvbuf, recvoffset, 0, recvtype),
                            recvcounts,
                            rdispls,
                            size()),
                        true))
        .waitFor();
  }

  public void Reduce(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      Datatype type,
      Op op,
      int root) {
    start(
            () ->
                reductions(Region.at(sendbuf, sendoffset, count, type), op)
                    .reduce(() -> Region.at(recvbuf, recvoffset, count, type), root))
        .waitFor();
  }

  public void Allreduce(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      Datatype type,
      Op op) {
    start(
            () ->
                reductions(Region.at(sendbuf, sendoffset, count, type), op)
                    .allreduce(Region.at(recvbuf, recvoffset, count, type)))
        .waitFor();
  }

  public void Scan(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      Datatype type,
      Op op) {
    start(
            () ->
                reductions(Region.at(sendbuf, sendoffset, count, type), op)
                    .scan(Region.at(recvbuf, recvoffset, count, type), true))
        .waitFor();
  }

  public void Reduce_scatter(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      Datatype type,
      Op op) {
    start(
            () ->
                Reductions.scatter(
                    communicator(),
                    Region.at(sendbuf, sendoffset, 0, type),
                    Region.at(recvbuf, recvoffset, 0, type),
                    recvcounts,
                    op))
        .waitFor();
  }

  final <C extends Comm> C child(C blank, Supplier<Optional<Communicator>> making) {
    call(making).ifPresent(blank::bind);
    blank.handler = handler;
    return blank;
  }

  /** The ranks without a colour take the last one, and then part from any that really have it. */
  private Optional<Communicator> part(int colour, int key) {
    if (colour != MPI.UNDEFINED && colour != Integer.MAX_VALUE) {
      return Optional.of(Waiting.join(communicator().split(colour, key)));
    }
    try (Communicator last = Waiting.join(communicator().split(Integer.MAX_VALUE, key))) {
      return Waiting.join(last.subset(colour != MPI.UNDEFINED));
    }
  }

  private Optional<Communicator> grid(int[] dims, boolean[] periods) {
    Blocks.requireLength("periods", periods.length, dims.length);
    // Roundhouse has no grid without dimensions, so a single cell stands for one.
    int[] extents = dims.length == 0 ? new int[] {1} : dims;
    return onFirst(
        CartComm.cells(dims),
        first -> Waiting.join(first.cartesian(extents, Arrays.copyOf(periods, extents.length))));
  }

  private Optional<Communicator> graph(GraphParms graph) {
    return onFirst(
        graph.getIndexCount(),
        first ->
            Waiting.join(first.graph(graph.sources(first.rank()), graph.neighbours(first.rank()))));
  }

  private Optional<Communicator> onFirst(long ranks, UnaryOperator<Communicator> topology) {
    if (ranks > size()) {
      throw new MPIException(
          MPI.ERR_TOPOLOGY,
          "The topology has %d ranks, but the communicator only %d".formatted(ranks, size()));
    }
    if (ranks == size()) {
      return Optional.of(topology.apply(communicator()));
    }
    return Waiting.join(communicator().subset(rank() < ranks))
        .map(
            first -> {
              try (first) {
                return topology.apply(first);
              }
            });
  }

  private GraphComm distributed(Supplier<DistGraphNeighbors> edges) {
    DistGraphNeighbors own = call(edges);
    return child(
        new GraphComm(own),
        () -> Optional.of(Waiting.join(communicator().graph(own.sources, own.destinations))));
  }

  private static <C extends Comm> @Nullable C orNull(C comm) {
    return comm.isNull() ? null : comm;
  }
}
