package io.roundhouse.examples.particles;

import io.roundhouse.Codec;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A speck in the unit square, which a flow carries along. */
record Particle(int id, double x, double y) {
  static final int BYTES = Integer.BYTES + 2 * Double.BYTES;

  /** Far more compact and quicker than the JDK's serialisation. */
  static final Codec<List<Particle>> CODEC = Codec.of(Particle::encode, Particle::decode);

  private static final double STEP = 0.004;
  private static final double GOLDEN_RATIO = 0.6180339887498949;

  /** They fill the square evenly, and their numbers rise from its top to its bottom. */
  static Particle atStart(int id, int count) {
    return new Particle(id, id * GOLDEN_RATIO % 1, (id + 0.5) / count);
  }

  /** Two shearing currents that drift. StrictMath gives the same bits on every host. */
  Particle moved(int step) {
    double phase = 0.01 * step;
    double nextX = wrap(x + STEP * StrictMath.sin(2 * Math.PI * y + phase));
    return new Particle(id, nextX, wrap(y + STEP * StrictMath.sin(2 * Math.PI * nextX - phase)));
  }

  /** Each rank owns an upright strip of the square. */
  int owner(int ranks) {
    return Math.min((int) (x * ranks), ranks - 1);
  }

  private static double wrap(double coordinate) {
    return coordinate - Math.floor(coordinate);
  }

  private static byte[] encode(List<Particle> particles) {
    ByteBuffer bytes = ByteBuffer.allocate(particles.size() * BYTES);
    particles.forEach(it -> bytes.putInt(it.id).putDouble(it.x).putDouble(it.y));
    return bytes.array();
  }

  private static List<Particle> decode(byte[] encoded) {
    List<Particle> particles = new ArrayList<>();
    for (ByteBuffer bytes = ByteBuffer.wrap(encoded); bytes.hasRemaining(); ) {
      particles.add(new Particle(bytes.getInt(), bytes.getDouble(), bytes.getDouble()));
    }
    return particles;
  }
}
