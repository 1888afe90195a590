package io.roundhouse.internal.wire;

/**
 * A receiver's request for one chunk of a matched message, with the slot to put it in.
 *
 * @param advertised whether it is the chunk that an {@link Advertisement} asked for
 * @param repeated whether it was asked for before, on a link that has closed
 */
public record Grant(
    long message, long offset, int length, int slot, boolean advertised, boolean repeated) {}
