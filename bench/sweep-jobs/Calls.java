import io.roundhouse.Communicator;
import java.util.function.IntConsumer;

/** One way to write the tests. Making it joins the job, and closing it leaves. */
interface Calls extends AutoCloseable {
  Communicator world();

  /** Returns what makes the test's call once, given the root. */
  IntConsumer bind(Shape shape, double[] in, double[] out);

  @Override
  void close();
}
