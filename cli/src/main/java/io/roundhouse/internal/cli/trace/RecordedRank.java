package io.roundhouse.internal.cli.trace;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LongSummaryStatistics;
import java.util.function.Consumer;
import jdk.jfr.consumer.RecordingFile;

/**
 * A flight recording that has been read to its end once.
 *
 * @param firstNanos the start of its earliest slice
 */
public record RecordedRank(Path file, long slices, long firstNanos) {
  /** Fails if the file is no whole recording. */
  public static RecordedRank scan(Path file) throws IOException {
    LongSummaryStatistics starts = new LongSummaryStatistics();
    read(file, slice -> starts.accept(slice.startNanos()));
    return new RecordedRank(file, starts.getCount(), starts.getMin());
  }

  void forEachSlice(Consumer<Slice> action) throws IOException {
    read(file, action);
  }

  private static void read(Path file, Consumer<Slice> action) throws IOException {
    try (RecordingFile events = new RecordingFile(file)) {
      while (events.hasMoreEvents()) {
        Slice.of(events.readEvent()).ifPresent(action);
      }
    } catch (FileNotFoundException unopened) {
      throw unopened;
    } catch (IOException | RuntimeException e) {
      // The JDK's parser throws unchecked exceptions at some damage.
      throw new IOException(file + " is not a flight recording, or is damaged", e);
    }
  }
}
