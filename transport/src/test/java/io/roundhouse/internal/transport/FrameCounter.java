package io.roundhouse.internal.transport;

/** A listener that allocates nothing, unlike {@link TestPort}. */
public final class FrameCounter implements PortListener {
  public int frames;
  public long position;
  public String failure;

  @Override
  public void onFrame(Link link, long offset, int length, long end) {
    frames++;
    position = end;
  }

  @Override
  public void onRead(Link link) {
    throw new AssertionError("no read was posted");
  }

  @Override
  public void onChunk(Link link, int slot) {}

  @Override
  public void onRoom(Link link) {}

  @Override
  public void onFailure(Link link, String cause) {
    failure = cause;
  }
}
