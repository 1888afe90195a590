package mpi;

import io.roundhouse.ElementType;

/** What a receive or a probe has found. */
public class Status implements Freeable {
  public int source;
  public int tag;

  /** The request's place in the array, after a call on several requests. */
  public int index = MPI.UNDEFINED;

  /** The number of basic elements or objects that were received. */
  public int count;

  /** The same as {@link #count}. */
  public int numEls;

  public int countInBytes;

  private long bytes;
  private boolean cancelled;

  /** Makes an empty status. */
  public Status() {
    this(MPI.ANY_SOURCE, MPI.ANY_TAG, 0, 1);
  }

  Status(io.roundhouse.Status status, ElementType type) {
    this(status.source(), status.tag(), status.count(), type.bytes());
  }

  private Status(int source, int tag, long elements, int width) {
    this.source = source;
    this.tag = tag;
    bytes = elements * width;
    count = numEls = fitting(elements);
    countInBytes = fitting(bytes);
  }

  /** Returns how many whole items there are, or {@code MPI.UNDEFINED} if there is a rest. */
  public int getCount(Datatype datatype) {
    long size = Datatype.require(datatype).layout().size();
    long length = lengthAs(datatype);
    return size == 0 ? 0 : length % size == 0 ? fitting(length / size) : MPI.UNDEFINED;
  }

  /** Returns how many basic elements there are, also in an incomplete item. */
  public int getElements(Datatype datatype) {
    return fitting(getElementsX(datatype).getCount());
  }

  public Count getElementsX(Datatype datatype) {
    long elements = Datatype.require(datatype).layout().elementsIn(lengthAs(datatype));
    return new Count(elements < 0 ? MPI.UNDEFINED : elements);
  }

  public void setElements(Datatype datatype, int count) {
    setElementsX(datatype, new Count(count));
  }

  public void setElementsX(Datatype datatype, Count count) {
    bytes = Datatype.require(datatype).layout().bytesOf(count.getCount());
  }

  public boolean isCancelled() {
    return cancelled;
  }

  public void setCancelled(boolean flag) {
    cancelled = flag;
  }

  public int getSource() {
    return source;
  }

  public int getTag() {
    return tag;
  }

  /** Returns {@code MPI.SUCCESS}, since an error is thrown. */
  public int getError() {
    return MPI.SUCCESS;
  }

  public int getIndex() {
    return index;
  }

  public int Get_count(Datatype datatype) {
    return getCount(datatype);
  }

  public int Get_elements(Datatype datatype) {
    return getElements(datatype);
  }

  public boolean Test_cancelled() {
    return cancelled;
  }

  /** A status holds nothing that needs freeing. */
  @Override
  public void free() {}

  private long lengthAs(Datatype datatype) {
    return datatype.layout().kind() == Basic.OBJECT ? ObjectMessage.countIn(bytes) : bytes;
  }

  private static int fitting(long count) {
    return count >= 0 && count <= Integer.MAX_VALUE ? (int) count : MPI.UNDEFINED;
  }
}
