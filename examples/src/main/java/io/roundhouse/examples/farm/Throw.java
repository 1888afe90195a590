package io.roundhouse.examples.farm;

/**
 * One throw of a ball through air. A steep one flies for longer, and so takes longer to compute.
 */
final class Throw {
  private static final double SPEED = 60;
  private static final double GRAVITY = 9.81;
  private static final double DRAG = 0.005;
  private static final double STEP_SECONDS = 1e-5;

  private Throw() {}

  static double metres(double degrees) {
    double vx = SPEED * StrictMath.cos(Math.toRadians(degrees));
    double vy = SPEED * StrictMath.sin(Math.toRadians(degrees));
    double x = 0;
    for (double y = 0; y >= 0; y += vy * STEP_SECONDS) {
      double braking = DRAG * Math.sqrt(vx * vx + vy * vy) * STEP_SECONDS;
      vx -= braking * vx;
      vy -= braking * vy + GRAVITY * STEP_SECONDS;
      x += vx * STEP_SECONDS;
    }
    return x;
  }
}
