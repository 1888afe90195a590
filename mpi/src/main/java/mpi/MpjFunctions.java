package mpi;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** What only MPJ's dialect has in {@link MPI}. */
abstract class MpjFunctions extends NioFunctions {
  /** The JVM finds a field by its name and type, and MPJ Express gives this one another type. */
  public static final Comm COMM_SELF = Environment.SELF;

  public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

  public static final @Nullable Comm COMM_NULL = null;
  public static final @Nullable Group GROUP_NULL = null;
  public static final Status EMPTY_STATUS = new Status();

  public static final Datatype NULL = Datatype.none();
  public static final Datatype OBJECT = Datatype.of(Basic.OBJECT);
  public static final Datatype LB = Datatype.marker("LB", true);
  public static final Datatype UB = Datatype.marker("UB", false);
  public static final Datatype SHORT2 = pair(Basic.SHORT);
  public static final Datatype LONG2 = pair(Basic.LONG);
  public static final Datatype FLOAT2 = pair(Basic.FLOAT);
  public static final Datatype DOUBLE2 = pair(Basic.DOUBLE);

  /** Like {@code Init}. Any thread may always make any call. */
  public static String[] initThread(int required, int provided, String[] args) {
    return MPI.Init(args);
  }

  public static boolean Initialized() {
    return MPI.isInitialized();
  }

  public static boolean isMainThread() {
    return MPI.isThreadMain();
  }

  public static String Get_processor_name() {
    return MPI.getProcessorName();
  }

  public static double Wtime() {
    return MPI.wtime();
  }

  public static double Wtick() {
    return MPI.wtick();
  }

  /** Buffered sends make their own copies, so it has no effect. */
  public static void Buffer_attach(ByteBuffer buffer) {}

  /** Buffered sends make their own copies, so it has no effect. */
  public static void Buffer_attach(byte[] buffer) {}

  public static void Buffer_detach() {}

  /** Sets the handler of {@code COMM_WORLD}. */
  public static void Errorhandler_set(Errhandler errhandler) {
    Environment.WORLD.setErrhandler(errhandler);
  }

  public static Errhandler Errorhandler_get() {
    return Environment.WORLD.getErrhandler();
  }

  static Datatype pair(Basic kind) {
    return Datatype.predefined(kind + "2", Layout.of(kind, 2), Basic.BYTE, false);
  }
}
