package mpi;

import io.roundhouse.Roundhouse;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Starts and ends a job, and holds the predefined communicators, datatypes and operations. */
public final class MPI extends MpjFunctions {
  public static final Intracomm COMM_WORLD = Environment.WORLD;

  @SuppressWarnings("HidingField")
  public static final Intracomm COMM_SELF = Environment.SELF;

  public static final Group GROUP_EMPTY = Group.EMPTY;
  public static final Request REQUEST_NULL = new Request(null, null);
  public static final Info INFO_ENV = Environment.INFO;
  public static final Info INFO_NULL = Info.none();
  public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;
  public static final Errhandler ERRORS_ABORT = new Errhandler();
  public static final Errhandler ERRORS_RETURN = Errhandler.RETURN;

  public static final Datatype DATATYPE_NULL = NULL;
  public static final Datatype BYTE = Datatype.of(Basic.BYTE);
  public static final Datatype CHAR = Datatype.of(Basic.CHAR);
  public static final Datatype SHORT = Datatype.of(Basic.SHORT);
  public static final Datatype BOOLEAN = Datatype.of(Basic.BOOLEAN);
  public static final Datatype INT = Datatype.of(Basic.INT);
  public static final Datatype LONG = Datatype.of(Basic.LONG);
  public static final Datatype FLOAT = Datatype.of(Basic.FLOAT);
  public static final Datatype DOUBLE = Datatype.of(Basic.DOUBLE);
  public static final Datatype PACKED = Datatype.of(Basic.PACKED);
  public static final Datatype FLOAT_COMPLEX = complex(Basic.FLOAT);
  public static final Datatype DOUBLE_COMPLEX = complex(Basic.DOUBLE);

  public static final Int2 int2 = new Int2();
  public static final ShortInt shortInt = new ShortInt();
  public static final LongInt longInt = new LongInt();
  public static final FloatInt floatInt = new FloatInt();
  public static final DoubleInt doubleInt = new DoubleInt();
  public static final Datatype INT2 = pair(Basic.INT);
  public static final Datatype SHORT_INT = located(Basic.SHORT);
  public static final Datatype LONG_INT = located(Basic.LONG);
  public static final Datatype FLOAT_INT = located(Basic.FLOAT);
  public static final Datatype DOUBLE_INT = located(Basic.DOUBLE);

  public static final Op MAX = new Op(Arithmetic.MAX);
  public static final Op MIN = new Op(Arithmetic.MIN);
  public static final Op SUM = new Op(Arithmetic.SUM);
  public static final Op PROD = new Op(Arithmetic.PROD);
  public static final Op LAND = new Op(Arithmetic.LAND);
  public static final Op LOR = new Op(Arithmetic.LOR);
  public static final Op LXOR = new Op(Arithmetic.LXOR);
  public static final Op BAND = new Op(Arithmetic.BAND);
  public static final Op BOR = new Op(Arithmetic.BOR);
  public static final Op BXOR = new Op(Arithmetic.BXOR);
  public static final Op MAXLOC = new Op(Arithmetic.MAXLOC);
  public static final Op MINLOC = new Op(Arithmetic.MINLOC);

  private static final long START_NANOS = System.nanoTime();
  private static final double START_SECONDS = System.currentTimeMillis() / 1e3;

  private static byte @Nullable [] attached;

  private MPI() {}

  /** Joins the job that the launcher has started, and returns the arguments as they are. */
  public static String[] Init(String[] args) {
    Environment.start();
    return args;
  }

  /** Like {@link #Init}, and returns {@code THREAD_MULTIPLE}. */
  public static int InitThread(String[] args, int required) {
    Environment.start();
    return queryThread();
  }

  /** Waits until all ranks have called it. As in MPJ Express, {@link #Init} may follow again. */
  public static void Finalize() {
    Environment.finish();
  }

  public static boolean isInitialized() {
    return Environment.hasStarted();
  }

  public static boolean isFinalized() {
    return Environment.hasFinished();
  }

  public static int queryThread() {
    return THREAD_MULTIPLE;
  }

  public static boolean isThreadMain() {
    return Environment.isMainThread();
  }

  /** Returns the seconds since 1970, from a clock that never jumps. */
  public static double wtime() {
    return START_SECONDS + (System.nanoTime() - START_NANOS) / 1e9;
  }

  public static double wtick() {
    return Math.ulp(START_SECONDS);
  }

  public static Version getVersion() {
    return new Version();
  }

  public static String getLibVersion() {
    return ("Roundhouse " + Objects.toString(MPI.class.getPackage().getImplementationVersion(), ""))
        .strip();
  }

  public static String getProcessorName() {
    return Roundhouse.hostName();
  }

  /** Buffered sends make their own copies, so the buffer is only kept for {@link #detachBuffer}. */
  public static synchronized void attachBuffer(byte[] buffer) {
    attached = buffer;
  }

  public static synchronized byte @Nullable [] detachBuffer() {
    byte[] buffer = attached;
    attached = null;
    return buffer;
  }

  /** It is meant for profilers, and has no effect. */
  public static void pControl(int level, @Nullable Object obj) {}

  private static Datatype complex(Basic kind) {
    return Datatype.predefined(kind + "_COMPLEX", Layout.of(kind, 2), kind, true);
  }

  private static Datatype located(Basic kind) {
    Layout pair =
        new LayoutBuilder()
            .add(Layout.of(kind, 1), 0, 1, 0)
            .add(Layout.of(Basic.INT, 1), Math.max(kind.bytes, Integer.BYTES), 1, 0)
            .build();
    return Datatype.predefined(kind + "_INT", pair.aligned(), Basic.BYTE, false);
  }
}
