package io.roundhouse.internal.config;

import java.util.Collections;
import java.util.Comparator;
import java.util.Optional;

/** Reads and validates {@code roundhouse.pipeline}. What is auto yields to what is explicit. */
final class PipelineReader {
  static final int CHUNK_ALIGNMENT = 64;

  private static final int KIB = 1024;
  private static final int LARGEST_CHUNK = 64 * KIB * KIB;
  private static final int MOST_SLOTS = 4096;
  private static final int USUAL_FIRST_CHUNK = 16 * KIB;
  private static final double USUAL_GROWTH = 1.25;
  private static final int USUAL_LARGEST_CHUNK = 128 * KIB;
  private static final int USUAL_LARGEST_ON_TCP = 1024 * KIB;
  private static final int USUAL_PORT_WINDOW = 96 * KIB;
  private static final int LARGEST_AUTO_PORT_WINDOW = 2 * KIB * KIB;

  private static final int LARGEST_GROWN_PORT_WINDOW = 4 * KIB * KIB;

  private PipelineReader() {}

  static Settings.Pipeline read(Setting pipeline, Optional<Profile> profile) {
    Optional<Profile.Pipeline> tuned = profile.map(Profile::pipeline);
    Setting first = pipeline.member("first-chunk");
    Setting largest = pipeline.member("largest-chunk");
    int firstChunk =
        first.isAuto()
            ? tuned.map(Profile.Pipeline::firstChunk).orElse(USUAL_FIRST_CHUNK)
            : (int) first.size(CHUNK_ALIGNMENT, LARGEST_CHUNK);
    int largestChunk =
        largest.isAuto()
            ? Math.max(
                tuned.map(Profile.Pipeline::largestChunk).orElse(USUAL_LARGEST_CHUNK),
                Math.ceilDiv(firstChunk, CHUNK_ALIGNMENT) * CHUNK_ALIGNMENT)
            : largestChunk(largest);
    if (firstChunk > largestChunk && !first.isAuto()) {
      throw first.mustBe("at most largest-chunk, and " + largest.describe());
    }
    Setting slots = pipeline.member("slots");
    Setting window = pipeline.member("window");
    int slotCount = slots.count(1, MOST_SLOTS);
    int windowSize = window.count(1, MOST_SLOTS);
    if (windowSize > slotCount && window.isDefault()) {
      windowSize = slotCount;
    } else if (windowSize > slotCount && slots.isDefault()) {
      slotCount = windowSize;
    } else if (windowSize > slotCount) {
      throw window.mustBe("at most slots, and " + slots.describe());
    }
    Setting growth = pipeline.member("growth");
    Setting portWindow = pipeline.member("port-window");
    int portWindowBytes =
        portWindow.isAuto()
            ? profile.map(PipelineReader::portWindow).orElse(USUAL_PORT_WINDOW)
            : (int) portWindow.size(4 * KIB, KIB * KIB * KIB);
    return new Settings.Pipeline(
        Math.min(firstChunk, largestChunk),
        growth.isAuto() ? tuned.map(Profile.Pipeline::growth).orElse(USUAL_GROWTH) : growth(growth),
        largestChunk,
        largest.isAuto() && profile.isEmpty()
            ? Math.max(largestChunk, USUAL_LARGEST_ON_TCP)
            : largestChunk,
        slotCount,
        windowSize,
        portWindowBytes,
        portWindow.isAuto() ? LARGEST_GROWN_PORT_WINDOW : portWindowBytes);
  }

  static int largestChunk(Setting setting) {
    int bytes = (int) setting.size(4 * KIB, LARGEST_CHUNK);
    if (bytes % CHUNK_ALIGNMENT != 0) {
      throw setting.mustBe("a multiple of " + CHUNK_ALIGNMENT + " bytes");
    }
    return bytes;
  }

  static double growth(Setting setting) {
    return setting.number(1, 1024);
  }

  /** Twice what the fastest rail carries in a round trip. */
  private static int portWindow(Profile profile) {
    Profile.Rail fastest =
        Collections.max(profile.rails(), Comparator.comparingDouble(Profile.Rail::bytesPerSecond));
    long bytes = Math.round(2 * (2 * fastest.latency()) * fastest.bytesPerSecond());
    return Math.clamp(bytes, USUAL_PORT_WINDOW, LARGEST_AUTO_PORT_WINDOW);
  }
}
