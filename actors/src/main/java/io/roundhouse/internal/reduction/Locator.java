package io.roundhouse.internal.reduction;

import io.roundhouse.ElementType;
import java.lang.foreign.MemorySegment;

/** Finds the extreme of pairs of value and location. A tie takes the lower location. */
record Locator(ElementType type, BuiltIn extreme) implements GroupFunction {

  @Override
  public void apply(
      MemorySegment left,
      long leftOffset,
      MemorySegment right,
      long rightOffset,
      MemorySegment result,
      long length) {
    int width = type.bytes();
    for (long at = 0; at < length; at += 2L * width) {
      long leftValue = Elements.get(type, left, leftOffset + at);
      long rightValue = Elements.get(type, right, rightOffset + at);
      long leftLocation = Elements.get(type, left, leftOffset + at + width);
      long rightLocation = Elements.get(type, right, rightOffset + at + width);
      long value = Elements.apply(type, extreme, leftValue, rightValue);
      long location;
      if (Elements.tie(type, leftValue, rightValue)) {
        location = Elements.apply(type, BuiltIn.MIN, leftLocation, rightLocation);
      } else {
        location = Elements.tie(type, value, leftValue) ? leftLocation : rightLocation;
      }
      Elements.set(type, result, at, value);
      Elements.set(type, result, at + width, location);
    }
  }
}
