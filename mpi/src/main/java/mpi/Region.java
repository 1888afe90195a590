package mpi;

import io.roundhouse.Buffer;
import org.jspecify.annotations.Nullable;

/** The items that a call reads or fills. They are known to lie within their buffer. */
final class Region {
  /** Takes a piece of the data, and how many bytes come before it in a message. */
  private interface PieceAction {
    void accept(long address, long before, long length);
  }

  final Datatype type;
  final long count;
  private final Layout layout;
  private final Memory memory;

  /** Whether its bytes have no sign, as in Open MPI's reductions. */
  private boolean unsigned;

  Region(Memory given, long count, Datatype type) {
    this.type = type;
    this.count = count;
    layout = type.layout();
    if (count < 0) {
      throw new MPIException(MPI.ERR_COUNT, "A count must be 0 or more, not " + count);
    }
    memory = bytes() > 0 && given.origin() + lowest() < 0 ? given.widened() : given;
    if (bytes() > 0
        && (memory.origin() + lowest() < 0 || memory.origin() + highest() > memory.end())) {
      throw new MPIException(
          MPI.ERR_BUFFER,
          "The count %d of %s at the offset %d does not fit %s"
              .formatted(count, type, kind().elementsIn(given.origin()), given.describe(kind())));
    }
  }

  /** For Open MPI's dialect. */
  static Region of(@Nullable Object buffer, long count, @Nullable Datatype type) {
    Datatype given = Datatype.require(type);
    Basic kind = given.layout().kind();
    return new Region(Memory.of(isDummy(buffer, count, given) ? null : buffer, kind), count, given);
  }

  /**
   * Programs pass anything where no data moves. A count of 0 also stands for a v-form's whole
   * array.
   */
  private static boolean isDummy(@Nullable Object buffer, long count, Datatype type) {
    return buffer != null
        && (type.layout().size() == 0
            || (count == 0
                && !buffer.getClass().isArray()
                && !(buffer instanceof java.nio.Buffer)));
  }

  /** For MPJ's dialect. Its own kind of buffer counts as a whole. */
  static Region at(@Nullable Object buffer, int offset, long count, @Nullable Datatype type) {
    if (buffer instanceof mpjbuf.Buffer packed) {
      return of(packed.getDynamicBuffer(), packed.getCapacity(), type);
    }
    Datatype given = Datatype.require(type);
    return new Region(
        Memory.at(isDummy(buffer, count, given) ? null : buffer, offset, given.layout().kind()),
        count,
        given);
  }

  /** For MPJ's sends. Its own kind of buffer sends what is packed into it, whatever the count. */
  static Region sending(@Nullable Object buffer, int offset, int count, Datatype type) {
    return buffer instanceof mpjbuf.Buffer packed && packed.getSize() > 0
        ? of(packed.getDynamicBuffer(), packed.getSize(), type)
        : at(buffer, offset, count, type);
  }

  /**
   * For Open MPI's reductions. A message only copies bytes, but arithmetic on those of another type
   * or order gives nonsense.
   */
  static Region operand(@Nullable Object buffer, int count, Datatype type, Op op) {
    Region region = of(buffer, count, type);
    if (buffer != null && Op.require(op).isBuiltIn()) {
      Memory.requireElements(buffer, region.kind());
    }
    region.unsigned = region.kind() == Basic.BYTE;
    return region;
  }

  /** Other items of the same buffer. The displacement is in items. */
  Region block(long displacement, long items) {
    Region block = new Region(memory.from(displacement * layout.extent()), items, type);
    block.unsigned = unsigned;
    return block;
  }

  boolean isUnsigned() {
    return unsigned || kind() == Basic.CHAR;
  }

  /**
   * Its first items, if it has more than so many bytes. Any misfit is left for the call to report.
   */
  Region cutTo(long most) {
    return most < bytes() ? block(0, most / layout.size()) : this;
  }

  Basic kind() {
    return layout.kind();
  }

  boolean holdsObjects() {
    return kind() == Basic.OBJECT;
  }

  long bytes() {
    return count * layout.size();
  }

  long elements() {
    return kind().elementsIn(bytes());
  }

  /** Interleaved regions count as overlapping. */
  boolean overlaps(Region other) {
    return memory.mayShare(other.memory)
        && start() + lowest() < other.start() + other.highest()
        && other.start() + other.lowest() < start() + highest();
  }

  boolean isSameAs(Region other) {
    return memory.store().equals(other.memory.store())
        && start() == other.start()
        && count == other.count
        && type.equals(other.type);
  }

  /** Null for data that is too scattered for a view, and has to be copied. */
  @Nullable Buffer view() {
    Buffer view =
        bytes() == 0
            ? copy()
            : isGapless()
                ? Stores.view(kind(), memory.store(), memory.origin() + lowest(), bytes())
                : stridedView();
    return view != null && kind() == Basic.PACKED ? view.untyped() : view;
  }

  /** A view, or else a copy. */
  Buffer readable() {
    Buffer view = view();
    return view != null ? view : copy();
  }

  Buffer copy() {
    return kind().wrap(pack());
  }

  /** A new array of the elements, without gaps. */
  Object pack() {
    Object packed = kind().newArray(bytes());
    packInto(packed, 0);
    return packed;
  }

  void packInto(Object store, long at) {
    forEachPiece(
        bytes(),
        (address, before, length) ->
            Stores.copy(kind(), memory.store(), address, store, at + before, length));
  }

  /** Fills the region's first so many bytes. */
  void unpack(Object store, long at, long bytes) {
    forEachPiece(
        bytes,
        (address, before, length) ->
            Stores.copy(kind(), store, at + before, memory.store(), address, length));
  }

  private boolean isGapless() {
    return layout.gapless() && (count == 1 || layout.extent() == layout.size());
  }

  private @Nullable Buffer stridedView() {
    Basic kind = kind();
    Run run =
        layout.runs().size() == 1
            ? layout.runs().getFirst().repeated(count, layout.extent())
            : null;
    if (run == null || run.stride() < run.length() || !kind.isAligned(run.stride())) {
      return null;
    }
    return Stores.view(kind, memory.store(), memory.origin() + lowest(), highest() - lowest())
        .strided(0, run.blocks(), kind.elementsIn(run.length()), kind.elementsIn(run.stride()));
  }

  private void forEachPiece(long bytes, PieceAction action) {
    if (bytes > 0 && isGapless()) {
      action.accept(memory.origin() + lowest(), 0, bytes);
      return;
    }
    long done = 0;
    for (long item = memory.origin(); done < bytes; item += layout.extent()) {
      for (Run run : layout.runs()) {
        for (long block = 0; block < run.blocks() && done < bytes; block++) {
          long length = Math.min(run.length(), bytes - done);
          action.accept(item + run.offset() + block * run.stride(), done, length);
          done += length;
        }
      }
    }
  }

  private long start() {
    return memory.base() + memory.origin();
  }

  private long lowest() {
    return layout.data().lower() + Math.min(0, (count - 1) * layout.extent());
  }

  private long highest() {
    return layout.data().upper() + Math.max(0, Math.multiplyExact(count - 1, layout.extent()));
  }
}
