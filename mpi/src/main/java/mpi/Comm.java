package mpi;

import io.roundhouse.Communicator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A communicator. Methods whose names begin with a small letter are Open MPI's dialect, and the
 * others are MPJ's. A program may mix the two.
 */
public class Comm extends BufferOverloads implements Freeable, Cloneable {
  public static final int TYPE_SHARED = 0;

  private volatile String name = "";
  private volatile Info info = new Info();
  private @Nullable Request duplication;

  Comm() {}

  public int getSize() {
    return call(this::size);
  }

  public int getRank() {
    return call(this::rank);
  }

  public Group getGroup() {
    return call(() -> Group.of(communicator()));
  }

  public static int compare(Comm comm1, Comm comm2) {
    int groups = Group.compare(comm1.getGroup(), comm2.getGroup());
    return comm1.communicator().equals(comm2.communicator())
        ? MPI.IDENT
        : groups == MPI.IDENT ? MPI.CONGRUENT : groups;
  }

  @Override
  public Comm clone() {
    return dup();
  }

  public Comm dup() {
    Comm copy = iDup();
    Objects.requireNonNull(copy.getRequest()).waitFor();
    copy.duplication = null;
    return copy;
  }

  /** The copy's {@link #getRequest} ends when the copy is ready. A call on it waits for that. */
  public Comm iDup() {
    Comm copy = blank();
    copy.duplication =
        start(
            () -> {
              io.roundhouse.Request<Communicator> made = communicator().duplicate();
              copy.bindLater(made);
              return Pending.of(made);
            });
    attributes.copyTo(copy.attributes);
    copy.handler = handler;
    return copy;
  }

  public Comm dupWithInfo(@Nullable Info info) {
    Comm copy = dup();
    copy.setInfo(info);
    return copy;
  }

  /** Returns null unless {@link #iDup} has made this communicator. */
  public @Nullable Request getRequest() {
    return duplication;
  }

  @Override
  public void free() {
    run(
        () -> {
          if (isPredefined()) {
            throw new MPIException(MPI.ERR_COMM, name + " is predefined, and cannot be freed");
          }
          communicator().close();
          unbind();
        });
  }

  public void disconnect() {
    barrier();
    free();
  }

  /** Returns false, since there are no intercommunicators. */
  public boolean isInter() {
    return false;
  }

  public int getTopology() {
    return MPI.UNDEFINED;
  }

  /** Ends the whole job with this exit code. */
  public void abort(int errorcode) {
    Environment.abort(errorcode);
  }

  public void setInfo(@Nullable Info info) {
    this.info = Info.copyOf(info);
  }

  public Info getInfo() {
    return info.dup();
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

  /** Duplicates of this communicator get the same object. */
  public void setAttr(int keyval, @Nullable Object value) {
    run(() -> attributes.set(keyval, value));
  }

  /** Returns null if the key has no value here. */
  public @Nullable Object getAttr(int keyval) {
    return this.<@Nullable Object>call(() -> attributes.get(keyval));
  }

  public void deleteAttr(int keyval) {
    run(() -> attributes.delete(keyval));
  }

  /**
   * Until a program sets a handler, errors are thrown. Communicators made from this one inherit it.
   */
  public void setErrhandler(Errhandler errhandler) {
    handler = Objects.requireNonNull(errhandler, "errhandler");
  }

  public Errhandler getErrhandler() {
    return handler;
  }

  /** Ends the job, unless the handler is {@code MPI.ERRORS_RETURN}. */
  public void callErrhandler(int errorCode) {
    if (!getErrhandler().equals(Errhandler.RETURN)) {
      abortFor(
          new MPIException(
              errorCode, "The program has called the error handler with the code " + errorCode));
    }
  }

  public int Size() {
    return getSize();
  }

  public int Rank() {
    return getRank();
  }

  @SuppressWarnings("MethodNameSameAsType")
  public Group Group() {
    return getGroup();
  }

  public static int Compare(Comm comm1, Comm comm2) {
    return compare(comm1, comm2);
  }

  public void Free() {
    free();
  }

  public boolean Is_null() {
    return isNull();
  }

  public boolean Test_inter() {
    return isInter();
  }

  public int Topo_test() {
    return getTopology();
  }

  public @Nullable Object Attr_get(int keyval) {
    return getAttr(keyval);
  }

  public void Attr_delete(int keyval) {
    deleteAttr(keyval);
  }

  public void Abort(int errorcode) {
    abort(errorcode);
  }

  /** One of the same class and topology that has no communicator yet. */
  Comm blank() {
    return new Intracomm();
  }
}
