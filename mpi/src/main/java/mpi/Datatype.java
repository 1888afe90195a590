package mpi;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Says where a call's items have their elements. In Open MPI's dialect, the displacements of the
 * h-forms and of structs are in bytes. In MPJ's, everything counts elements of the array.
 */
public class Datatype implements Freeable, Cloneable {
  private static final List<Datatype> BASIC =
      Arrays.stream(Basic.values())
          .map(kind -> predefined(kind.name(), Layout.of(kind, 1), kind, false))
          .toList();

  /** The unit of Open MPI's sizes, and the kind of the arrays that its user functions get. */
  final Basic base;

  final boolean isComplex;
  private final Layout layout;
  private final Attributes attributes = new Attributes();
  private boolean isPredefined;
  private boolean freed;
  private String name = "";

  private Datatype(Layout layout, Basic base, boolean isComplex) {
    this.layout = layout;
    this.base = base;
    this.isComplex = isComplex;
  }

  static Datatype of(Basic kind) {
    return BASIC.get(kind.ordinal());
  }

  static Datatype predefined(String name, Layout layout, Basic base, boolean isComplex) {
    Datatype type = new Datatype(layout, base, isComplex);
    type.isPredefined = true;
    type.name = "MPI_" + name;
    return type;
  }

  /** A type without data, that fixes a bound of a struct. */
  static Datatype marker(String name, boolean isLower) {
    return predefined(
        name,
        new LayoutBuilder().build().within(new Layout.Bounds(0, isLower, 0, !isLower)),
        Basic.BYTE,
        false);
  }

  static Datatype none() {
    Datatype none = marker("DATATYPE_NULL", true);
    none.freed = true;
    return none;
  }

  static Datatype require(@Nullable Datatype type) {
    if (type == null || type.freed) {
      throw new MPIException(MPI.ERR_TYPE, "The datatype is null, or has been freed");
    }
    return type;
  }

  /** An operation that has started may still use it after {@link #free}. */
  Layout layout() {
    return layout;
  }

  public static Datatype createContiguous(int count, Datatype oldType) {
    return require(oldType).derive(oldType.layout.repeated(count, oldType.layout.extent()));
  }

  public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) {
    return require(oldType).vector(count, blockLength, stride * oldType.layout.extent());
  }

  public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) {
    return require(oldType).vector(count, blockLength, stride);
  }

  public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType) {
    return require(oldType)
        .derive(blocks(blockLengths, displacements, _ -> oldType, oldType.layout.extent()));
  }

  public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType) {
    return require(oldType).derive(blocks(blockLengths, displacements, _ -> oldType, 1));
  }

  public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) {
    return new Datatype(
        blocks(blockLengths, displacements, typesOf(types, blockLengths), 1).aligned(),
        Basic.BYTE,
        false);
  }

  /** The bound and the extent are in bytes. */
  public static Datatype createResized(Datatype oldType, int lb, int extent) {
    return require(oldType)
        .derive(oldType.layout.within(new Layout.Bounds(lb, true, (long) lb + extent, true)));
  }

  /** Like the other sizes, it counts elements of the basic type, or bytes for a struct or pair. */
  public int getLb() {
    return in(base, layout.bounds().lower());
  }

  public int getExtent() {
    return in(base, layout.extent());
  }

  public int getTrueLb() {
    return in(base, layout.data().lower());
  }

  public int getTrueExtent() {
    return in(base, layout.data().extent());
  }

  public int getSize() {
    return in(base, layout.size());
  }

  /** A datatype works without it. */
  public void commit() {
    require(this);
  }

  @Override
  public void free() {
    if (isPredefined) {
      throw new MPIException(MPI.ERR_TYPE, this + " is predefined, and cannot be freed");
    }
    freed = true;
  }

  public boolean isNull() {
    return freed;
  }

  @Override
  public Datatype clone() {
    return dup();
  }

  public Datatype dup() {
    Datatype copy = require(this).derive(layout);
    attributes.copyTo(copy.attributes);
    return copy;
  }

  public void setName(String name) {
    this.name = Objects.requireNonNull(name, "name");
  }

  public String getName() {
    return name;
  }

  public static int createKeyval() {
    return Attributes.createKey();
  }

  public static void freeKeyval(int keyval) {
    Attributes.freeKey(keyval);
  }

  public void setAttr(int keyval, @Nullable Object value) {
    attributes.set(keyval, value);
  }

  public @Nullable Object getAttr(int keyval) {
    return attributes.get(keyval);
  }

  public void deleteAttr(int keyval) {
    attributes.delete(keyval);
  }

  public static Datatype Contiguous(int count, Datatype oldtype) {
    return createContiguous(count, oldtype);
  }

  public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype) {
    return createVector(count, blocklength, stride, oldtype);
  }

  public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype) {
    return require(oldtype).vector(count, blocklength, (long) stride * oldtype.layout.kind().bytes);
  }

  public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype) {
    return createIndexed(blocklengths, displacements, oldtype);
  }

  public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype) {
    return require(oldtype)
        .derive(blocks(blocklengths, displacements, _ -> oldtype, oldtype.layout.kind().bytes));
  }

  /** All types must have the same basic type, but for {@code MPI.LB} and {@code MPI.UB}. */
  public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types) {
    IntFunction<Datatype> typeOf = typesOf(types, blocklengths);
    List<Basic> kinds =
        IntStream.range(0, blocklengths.length)
            .mapToObj(i -> typeOf.apply(i).layout)
            .filter(part -> part.size() > 0)
            .map(Layout::kind)
            .distinct()
            .toList();
    if (kinds.size() > 1) {
      throw new MPIException(
          MPI.ERR_TYPE,
          "All types of a Struct must have the same kind of element, but they are " + kinds);
    }
    Basic kind = kinds.isEmpty() ? Basic.BYTE : kinds.getFirst();
    return new Datatype(blocks(blocklengths, displacements, typeOf, kind.bytes), kind, false);
  }

  public int Extent() {
    return in(layout.kind(), layout.extent());
  }

  public int Size() {
    return in(layout.kind(), layout.size());
  }

  public int Lb() {
    return in(layout.kind(), layout.bounds().lower());
  }

  public int Ub() {
    return in(layout.kind(), layout.bounds().upper());
  }

  public void Commit() {
    commit();
  }

  @Override
  public String toString() {
    return name.isEmpty()
        ? "a derived type of " + layout.kind() + " elements"
        : name.replaceFirst("^MPI_", "MPI.");
  }

  /** As in Open MPI, a stride in bytes never leaves the next item out of line. */
  private Datatype derive(Layout derived) {
    return new Datatype(derived.aligned(), base, isComplex);
  }

  private Datatype vector(int count, int blockLength, long strideBytes) {
    return derive(layout.repeated(blockLength, layout.extent()).repeated(count, strideBytes));
  }

  private static Layout blocks(
      int[] lengths, int[] displacements, IntFunction<Datatype> typeOf, long unit) {
    int[] starts = Blocks.firstOf("displacements", displacements, lengths.length);
    LayoutBuilder builder = new LayoutBuilder();
    for (int i = 0; i < lengths.length; i++) {
      Layout part = typeOf.apply(i).layout;
      builder.add(part, starts[i] * unit, lengths[i], part.extent());
    }
    return builder.build();
  }

  private static IntFunction<Datatype> typesOf(Datatype[] types, int[] lengths) {
    Blocks.requireLength("datatypes", types.length, lengths.length);
    return index -> require(types[index]);
  }

  private static int in(Basic unit, long bytes) {
    long count = unit.elementsIn(bytes);
    return count == (int) count ? (int) count : MPI.UNDEFINED;
  }
}
